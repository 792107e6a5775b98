import { join } from "node:path";
import { vi } from "vitest";
import type { CliKind, RootView } from "../../../shared/api/overview.ts";
import { initAndApply } from "../../support/clis.ts";
import { startTrusted, type TestEngine } from "../../support/engine.ts";
import { type Files, scratch } from "../../support/scratch.ts";

/** A trusted project whose root `app` has been applied and read. */
export async function appliedRoot(cli: CliKind, code: string, more: Files = {}) {
  const folder = scratch({ "app/main.tf": code, ...more });
  const root = join(folder, "app");
  await initAndApply(cli, root);
  const engine = await startTrusted(folder, cli);
  return { folder, root, engine, api: engine.api, state: await engine.id("app / default") };
}

export const rootView = async ({ api }: TestEngine, name = "app"): Promise<RootView | undefined> =>
  (await api.overview()).projects[0]?.roots.find((root) => root.name === name);

export const eventually = <T>(check: () => T | Promise<T>): Promise<T> =>
  vi.waitFor(check, { timeout: 60_000, interval: 50 });

export const runReaching = ({ api }: TestEngine, state: string, status: string) =>
  eventually(async () => {
    const run = await api.run({ state });
    if (run?.status !== status) throw new Error(`The run is ${run?.status}: ${run?.failure?.message}\n${run?.output}`);
    return run;
  });
