// The real engine, asked as the window asks it, but without a window.
import { serve } from "../../electron/engine/serve.ts";
import type { CliKind, StateView } from "../../shared/api/overview.ts";
import type { Subject } from "../../shared/api/requests.ts";
import type { Applied } from "../../shared/api/review.ts";
import type { RootSettings } from "../../shared/api/roots.ts";
import type { Api, Method } from "../../shared/api.ts";
import { scratch } from "./scratch.ts";

export interface TestEngine {
  api: Api;
  home: string;
  /** Everything that the window would have been sent. */
  sent: unknown[];
  view(label: string): Promise<StateView>;
  /** Reads the state, and returns its ID. */
  id(label: string): Promise<string>;
  apply(subject?: Subject, typed?: string): Promise<Applied>;
}

/** With the folder trusted, and each of its roots set to this CLI. */
export async function startTrusted(folder: string, cli: CliKind, settings: RootSettings = {}): Promise<TestEngine> {
  const engine = await startEngine([folder]);
  await engine.api.trust({ path: folder });
  for (const { key } of (await engine.api.overview()).projects.flatMap(({ roots }) => roots))
    await engine.api.configureRoot({ root: key, settings: { cli, ...settings } });
  return engine;
}

export async function startEngine(paths: string[] = [], home = scratch()): Promise<TestEngine> {
  const sent: unknown[] = [];
  const engine = serve(home, Promise.resolve(), {
    overviewChanged: (overview) => sent.push(overview),
    progressed: (progress) => sent.push(progress),
  });
  const api = new Proxy({} as Api, {
    get: (_, method: Method) => async (request: unknown) => {
      const reply = await engine.call(method, request);
      sent.push(reply);
      if (reply.failure) throw Object.assign(new Error(reply.failure.message), reply.failure);
      return reply.value;
    },
  });
  const view = async (label: string): Promise<StateView> => {
    const states = Object.values((await api.overview()).states);
    const found = states.find((state) => state.label === label);
    if (!found) throw new Error(`No ${label} among ${states.map((state) => state.label).join(", ")}`);
    return found;
  };
  await api.open({ paths });
  return {
    api,
    home,
    sent,
    view,
    async id(label) {
      const { id } = await view(label);
      await api.load({ state: id });
      return id;
    },
    apply: async (subject = { kind: "staged" }, typed = undefined) =>
      api.apply({ review: (await api.review(subject)).id, typed, unproven: true }),
  };
}
