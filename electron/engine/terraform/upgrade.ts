import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import { inWorkFolder } from "../data/work-folder.ts";
import { createFile } from "../files.ts";
import { type Cli, isolated } from "./cli.ts";
import { statePull } from "./state-pull.ts";

/** Has the real CLI read an old state in a private folder with no configuration, where nothing of the user's can run. */
export const upgradeState = (home: string, cli: Cli, bytes: Uint8Array): Promise<StateDocument> =>
  inWorkFolder(home, async (folder) => {
    await createFile(join(folder, "terraform.tfstate"), [Buffer.from(legacyHookDecode(bytes, "utf-8"))]);
    return readState(await statePull(isolated(cli), folder, "default"));
  });
