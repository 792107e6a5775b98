import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { StateDocument } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import { createFile } from "../files.ts";
import { type Cli, run } from "./runner.ts";

/** Has the real CLI read an old state in a private folder with no configuration, where nothing of the user's can run. */
export async function upgradeState(cli: Cli, bytes: Uint8Array): Promise<StateDocument> {
  const folder = await mkdtemp(join(tmpdir(), "statecraft-"));
  try {
    await createFile(join(folder, "terraform.tfstate"), [Buffer.from(legacyHookDecode(bytes, "utf-8"))]);
    return readState(await run(cli, folder, ["state", "pull", "-no-color"], { isolated: true }));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
