import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Api } from "../../shared/api.ts";
import { runCli } from "./clis.ts";
import { type HttpBackend, startHttpBackend } from "./http-backend.ts";
import { type Files, scratch, writeFiles } from "./scratch.ts";

export interface RemoteRoots {
  folder: string;
  backends: HttpBackend[];
  /** Opens and trusts the folder, with Terraform for every root. */
  openIn(api: Api): Promise<void>;
}

/** A project with an initialised root on a backend of its own for each state. A failed request is not tried again. */
export async function remoteRoots(states: Record<string, string>, files: Files = {}): Promise<RemoteRoots> {
  const folder = scratch(files);
  const backends = await Promise.all(
    Object.entries(states).map(async ([name, state]) => {
      const backend = await startHttpBackend();
      onTestFinished(backend.close);
      writeFiles(folder, { [`${name}/backend.tf`]: backend.block.replace("    address", "    retry_max = 0\n$&") });
      await runCli("terraform", join(folder, name), "init");
      return Object.assign(backend, { state });
    }),
  );
  async function openIn(api: Api): Promise<void> {
    await api.open({ paths: [folder] });
    await api.trust({ path: folder });
    for (const name of Object.keys(states))
      await api.configureRoot({ root: join(folder, name), settings: { cli: "terraform" } });
  }
  return { folder, backends, openIn };
}
