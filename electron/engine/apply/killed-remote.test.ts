// The built engine is killed around each push of real terraform, across three backends.
import { expect, test } from "vitest";
import { KILLED, startEngineProcess } from "../../../e2e/support/engine-process.ts";
import {
  afterColleague,
  afterRestart,
  checkpoint,
  DIRECTIONS,
  settle,
  stageMoves,
} from "../../../e2e/support/interruptions.ts";
import { remoteRoots } from "../../../e2e/support/remote-roots.ts";
import { scratch } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";

const [A, B, C] = ["a / default", "b / default", "c / default"];
const ENDS = {
  "roll-back": [{ "t.x": "x", "t.z": "a" }, { "t.y": "y" }, { "t.z": "c" }],
  finish: [{ "t.z": "a" }, { "t.x": "x" }, { "t.y": "y", "t.z": "c" }],
};

/** The pushes go to c, b and a, in that order. */
async function stagedChain() {
  const [a, b, c] = ENDS["roll-back"].map((ids) => stateText(ids));
  const { backends, openIn } = await remoteRoots({ a, b, c });
  const home = scratch();
  const engine = startEngineProcess(home);
  await openIn(engine.api);
  await stageMoves(engine.api, [
    [A, "t.x", B],
    [B, "t.y", C],
  ]);
  return { backends, home, engine, ids: () => backends.map(({ state }) => idsOf(state)) };
}

async function forceUnlock(api, label) {
  const { id: state } = Object.values((await api.overview()).states).find((view) => view.label === label);
  await api.forceUnlock({ state, holder: (await api.lock({ state })).holder });
}

test.each([C, B, A].flatMap((label) => ["before", "after"].map((moment) => [label, moment])))(
  "killed with its CLI at the push to %s, %s it is stored, it finishes or rolls back, keeping later work",
  async (label, moment) => {
    const { backends, home, engine, ids } = await stagedChain();
    const struck = backends[[A, B, C].indexOf(label)];
    struck.interfere = (method, now) =>
      method === "POST" && now === moment ? engine.kill("group").then(() => "drop") : undefined;
    await expect(engine.apply()).rejects.toThrow(KILLED);
    struck.interfere = undefined;
    expect(ids().flatMap(Object.values)).toEqual(expect.arrayContaining(["x", "y"]));

    await afterRestart(home, ({ api }) => forceUnlock(api, label));
    const [crashed, reset] = [backends.map(({ state }) => state), checkpoint(home)];
    for (const direction of DIRECTIONS) {
      reset();
      const hasColleague = (direction === "finish") === (moment === "before");
      for (const [at, backend] of backends.entries())
        backend.state = hasColleague ? afterColleague(crashed[at]) : crashed[at];
      await afterRestart(home, ({ api }) => settle(api, direction));
      expect(ids()).toEqual(ENDS[direction].map((own) => (hasColleague ? { ...own, "t.theirs": "theirs" } : own)));
    }
  },
  300_000,
);

test("a push that outlives the engine holds up the rollback, which would leave its object in no state", async () => {
  const { backends, home, engine, ids } = await stagedChain();
  const [source] = backends;
  let land: (() => void) | undefined;
  const unlocked = new Promise((resolve) => {
    source.interfere = async (method, moment) => {
      if (method === "UNLOCK" && moment === "after" && land) resolve();
      if (method !== "POST" || moment !== "before" || land) return;
      await new Promise((proceed) => {
        land = proceed;
        void engine.kill();
      });
    };
  });
  await expect(engine.apply()).rejects.toThrow(KILLED);
  await afterRestart(home, async ({ api }) => {
    await expect(settle(api, "roll-back")).rejects.toMatchObject({ code: "locked" });
    land();
    await unlocked;
    await settle(api, "roll-back");
  });
  expect(ids()).toEqual(ENDS["roll-back"]);
}, 300_000);
