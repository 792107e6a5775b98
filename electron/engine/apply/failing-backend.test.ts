import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { afterColleague, settle, stageMoves } from "../../../e2e/support/interruptions.ts";
import { remoteRoots } from "../../../e2e/support/remote-roots.ts";
import { read, writeFiles } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";
import { LEAST_PATIENCE_MS } from "../stores/deadline.ts";

const [LOCAL, REMOTE] = ["local.tfstate", "remote / default"];
const [MINE, THEIRS] = [{ "t.mine": "mine" }, { "t.a": "a" }];
const BOTH = { ...MINE, ...THEIRS };
const IN = [LOCAL, "t.mine", REMOTE];
const OUT = [REMOTE, "t.a", LOCAL];

async function reviewed(move) {
  const { folder, backends, openIn } = await remoteRoots({ remote: stateText(THEIRS) }, { [LOCAL]: stateText(MINE) });
  const [backend] = backends;
  const { api } = await startEngine();
  await openIn(api);
  await stageMoves(api, [move]);
  const { id } = await api.review({ kind: "staged" });
  return {
    api,
    folder,
    backend,
    apply: () => api.apply({ review: id, unproven: true }),
    ids: () => [idsOf(read(folder, LOCAL)), idsOf(backend.state)],
    /** Until the test sets `interfere` again. */
    on(method, moment, act) {
      backend.interfere = (...request) =>
        request[0] === method && request[1] === moment ? act(request[2]) : undefined;
    },
  };
}

test.each(["GET", "LOCK"])("a 500 to %s changes nothing, and the changes stay staged", async (method) => {
  const { api, backend, apply, ids, on } = await reviewed(OUT);
  on(method, "before", () => 500);
  await expect(apply()).rejects.toMatchObject({ code: "unreachable" });
  expect(ids()).toEqual([MINE, THEIRS]);
  backend.interfere = undefined;
  await api.load({ state: Object.values((await api.overview()).states).find(({ remote }) => remote).id, again: true });
  await apply();
  expect(ids()).toEqual([BOTH, {}]);
});

test.each([500, "drop"])("a push that is stored, and then gets %s for an answer, counts as written", async (answer) => {
  const { apply, ids, on } = await reviewed(IN);
  on("POST", "after", () => answer);
  await apply();
  expect(ids()).toEqual([{}, BOTH]);
});

test("a push that times out at a gateway may land later, so it is not called a failure", async () => {
  const { api, backend, apply, ids, on } = await reviewed(IN);
  let pushed = "";
  on("POST", "before", (body) => {
    pushed = body;
    return 504;
  });
  await expect(apply()).rejects.toMatchObject({ code: "interrupted", message: expect.stringContaining("may yet") });
  expect(ids()).toEqual([MINE, THEIRS]);
  Object.assign(backend, { state: pushed, interfere: undefined });
  await settle(api, "roll-back");
  expect(ids()).toEqual([MINE, THEIRS]);
});

test("when the backend fails just after a push, the source is kept until the copy has been seen", async () => {
  const { api, backend, apply, ids, on } = await reviewed(IN);
  on("POST", "after", () => on("GET", "before", () => 500));
  await expect(apply()).rejects.toThrow("It is unknown whether");
  expect(ids()).toEqual([MINE, BOTH]);
  backend.interfere = undefined;
  await settle(api, "finish");
  expect(ids()).toEqual([{}, BOTH]);
});

test.each([
  ["GET", OUT, "unreachable"],
  ["LOCK", OUT, "unreachable"],
  ["POST", IN, "interrupted"],
])("a backend that never answers %s is given up on", async (method, move, code) => {
  const { apply, ids, on } = await reviewed(move);
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  on(method, "before", () => {
    // The minutes are not waited for.
    const [expire] = timers.mock.calls.findLast(([, delay]) => delay >= LEAST_PATIENCE_MS);
    expire();
    return new Promise(() => {});
  });
  await expect(apply()).rejects.toMatchObject({ code, message: expect.stringContaining("did not answer within 5") });
  expect(ids()).toEqual([MINE, THEIRS]);
});

test("a colleague's write straight after our push is kept", async () => {
  const { api, backend, apply, ids, on } = await reviewed(IN);
  on("UNLOCK", "after", () => {
    Object.assign(backend, { state: afterColleague(backend.state, ["mine"]), interfere: undefined });
  });
  await expect(apply()).rejects.toMatchObject({ code: "interrupted" });
  await settle(api, "finish");
  expect(ids()).toEqual([{}, { ...BOTH, "t.theirs": "theirs" }]);
  expect(backend.state).toContain("big mine");
});

test.each([
  ["checked out again", (folder) => writeFiles(folder, { [LOCAL]: stateText(MINE) })],
  ["deleted", (folder) => rmSync(join(folder, LOCAL))],
])("a file that is %s during the push that removes its new object is noticed", async (_, change) => {
  const { api, folder, backend, apply, on } = await reviewed(OUT);
  on("POST", "before", () => void change(folder));
  await expect(apply()).rejects.toMatchObject({ code: "interrupted" });
  backend.interfere = undefined;
  expect((await settle(api, "roll-back")).join()).toContain("t.a has since gone from these states, and is put back");
  expect(idsOf(backend.state)).toEqual(THEIRS);
});

test("a recovery removes nothing once the copy that it relies on has gone", async () => {
  const { api, folder, backend, apply, ids } = await reviewed(OUT);
  backend.pushes = "refuse";
  await expect(apply()).rejects.toMatchObject({ code: "interrupted" });
  backend.pushes = "accept";
  const { id } = await api.review({ kind: "finish", journal: (await api.overview()).interrupted.journal });
  writeFiles(folder, { [LOCAL]: stateText(MINE) });
  await expect(api.apply({ review: id })).rejects.toMatchObject({ code: "changed" });
  expect(ids()).toEqual([MINE, THEIRS]);
  await settle(api, "finish");
  expect(ids()).toEqual([BOTH, {}]);
});
