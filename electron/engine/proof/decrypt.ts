import { createFile } from "../files.ts";
import type { Site } from "../project/site.ts";
import { withPrivateRoot } from "./private-root.ts";

/** Has tofu read an encrypted copy as if it were the root's state. The plain text comes by pipe, and touches no disk. */
export const decryptInMirror = async (site: Site, envelope: Uint8Array): Promise<Uint8Array> =>
  withPrivateRoot({ ...site, cli: await site.cli("tofu") }, { home: site.root.home }, async (copy) => {
    await createFile(copy.statePath, [envelope]);
    await copy.init();
    return copy.run(["state", "pull", "-no-color"]);
  });
