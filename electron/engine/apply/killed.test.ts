// The built engine is killed at each of its changes to the disk, and in the middle of each write.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KILLED, withEngineProcess } from "../../../e2e/support/engine-process.ts";
import {
  afterColleague,
  afterRestart,
  checkpoint,
  DIRECTIONS,
  settle,
  stageMoves,
} from "../../../e2e/support/interruptions.ts";
import { contentsOf, read, scratch } from "../../../e2e/support/scratch.ts";
import { FORMAT_3, idsOf, stateText } from "../../../e2e/support/states.ts";

const NAMES = ["a.tfstate", "b.tfstate", "c.tfstate"];
const [A, B, C] = NAMES;
const holding = (ids) => ids.map((id, at) => ({ "t.x": id, "t.zz": `stays in ${at}` }));
const ENDS = { "roll-back": holding(["a", "b", "c"]), finish: holding(["c", "a", "b"]) };
/** Each state gains at the address that it loses, which takes five writes. */
const ROTATION = [
  [A, "t.x", B, "t.spare"],
  [C, "t.x", A],
  [B, "t.x", C],
  [B, "t.spare", B, "t.x"],
];
const SECRET = "planted-secret";

function place(files) {
  const top = scratch(Object.fromEntries(Object.entries(files).map(([name, text]) => [`project/${name}`, text])));
  const folder = join(top, "project");
  const texts = () => Object.keys(files).map((name) => read(folder, name));
  return { top, folder, home: join(top, "home"), texts, ids: () => texts().map(idsOf) };
}

async function stagedRotation() {
  const state = ({ "t.x": id, ...rest }) => stateText({ "t.x": { attributes: { id, password: SECRET } }, ...rest });
  const site = place(Object.fromEntries(NAMES.map((name, at) => [name, state(ENDS["roll-back"][at])])));
  await withEngineProcess(site.home, {}, ({ api }) =>
    api.open({ paths: [site.folder] }).then(() => stageMoves(api, ROTATION)),
  );
  return site;
}

/** Yields after each kill, until the Apply outlives its steps. */
async function* kills({ top, home, folder }, afterPath, subjectOf = () => ({ kind: "staged" })) {
  const reset = checkpoint(top);
  for (let step = 0; ; step++) {
    reset();
    const isKilled = await withEngineProcess(home, {}, async ({ api, killAtStep }) => {
      await api.open({ paths: [folder] });
      const { id } = await api.review(subjectOf(await api.overview()));
      killAtStep({ step, afterPath });
      return api.apply({ review: id }).then(
        () => false,
        (error) => error.message === KILLED || Promise.reject(error),
      );
    });
    if (!isKilled) return;
    yield step;
  }
}

function isTorn(text) {
  try {
    return !JSON.parse(text);
  } catch {
    return true;
  }
}

const interruptionIn = (home) => afterRestart(home, async ({ api }) => (await api.overview()).interrupted);

const recovering = (kind) => (overview) => ({ kind, journal: overview.interrupted.journal });

test("killed at any step of a rotation through three files, it finishes or rolls back, keeping later work", async () => {
  const site = await stagedRotation();
  const { top, folder, home, texts, ids } = site;
  const seen = { unbegun: 0, torn: 0, whole: 0, done: 0 };
  for await (const step of kills(site)) {
    expect(JSON.stringify(contentsOf(home))).not.toContain(SECRET);
    const { interrupted, staged, warning } = await afterRestart(home, async ({ api, apply }) => {
      const overview = await api.overview();
      if (!overview.interrupted && overview.staged.steps.length > 0) await apply();
      return overview;
    });
    expect(warning).toBeUndefined();
    if (!interrupted) {
      seen[staged.steps.length > 0 ? "unbegun" : "done"]++;
      expect(ids(), `step ${step}`).toEqual(ENDS.finish);
      continue;
    }
    expect(staged.steps, `step ${step}`).toEqual([]);
    const crashed = texts();
    seen[crashed.some(isTorn) ? "torn" : "whole"]++;
    if (!crashed.some(isTorn)) expect(ids().flatMap(Object.values)).toEqual(expect.arrayContaining(["a", "b", "c"]));

    const reset = checkpoint(top);
    for (const direction of DIRECTIONS) {
      for (const hasColleague of [false, true]) {
        reset();
        // Terraform cannot load a torn file, so no run can have written one.
        const written = crashed.map((text) => hasColleague && !isTorn(text));
        const updated = written.findIndex((isWritten, at) => isWritten && crashed[at].includes('"id": "a"'));
        for (const [at, name] of NAMES.entries())
          if (written[at]) writeFileSync(join(folder, name), afterColleague(crashed[at], at === updated ? ["a"] : []));
        await afterRestart(home, ({ api }) => settle(api, direction));
        const expected = ENDS[direction].map((own, at) => (written[at] ? { ...own, "t.theirs": "theirs" } : own));
        expect(ids(), `${direction} after step ${step}`).toEqual(expected);
        expect(texts().join().includes("big a")).toBe(updated !== -1);
        expect(await interruptionIn(home)).toBeUndefined();
      }
    }
  }
  expect(Math.min(...Object.values(seen))).toBeGreaterThanOrEqual(5);
}, 600_000);

test("killed again while it rebuilds a torn file, it still loses nothing, whatever is chosen next", async () => {
  const site = await stagedRotation();
  for await (const _ of kills(site, "journals")) if (isTorn(site.texts()[1])) break;
  let twice = 0;
  for await (const step of kills(site, "journals", recovering("finish"))) {
    const reset = checkpoint(site.top);
    const interrupted = await interruptionIn(site.home);
    if (!interrupted) break;
    if (!interrupted.title.startsWith("Finish")) continue;
    twice++;
    for (const direction of DIRECTIONS) {
      reset();
      await afterRestart(site.home, ({ api }) => settle(api, direction));
      // Undoing the recovery leads back to the first interruption.
      if (direction === "roll-back") await afterRestart(site.home, ({ api }) => settle(api, direction));
      expect(site.ids(), `${direction} after step ${step}`).toEqual(ENDS[direction]);
      expect(await interruptionIn(site.home)).toBeUndefined();
    }
  }
  expect(twice).toBeGreaterThan(5);
}, 600_000);

test("killed at any step of an upgrade, it can be finished, and never stays torn", async () => {
  const site = place({ [A]: FORMAT_3 });
  const before = site.ids();
  let torn = 0;
  for await (const step of kills(site, "journals", ({ states }) => ({
    kind: "upgrade",
    state: Object.keys(states)[0],
  }))) {
    if (!(await interruptionIn(site.home))) break;
    const [crashed] = site.texts();
    if (isTorn(crashed)) torn++;
    const reset = checkpoint(site.top);
    for (const direction of DIRECTIONS) {
      reset();
      const notices = await afterRestart(site.home, ({ api }) => settle(api, direction));
      const staysOld = direction === "roll-back" && crashed === FORMAT_3;
      expect([JSON.parse(site.texts()[0]).version, site.ids()], `step ${step}`).toEqual([staysOld ? 3 : 4, before]);
      expect(notices.join().includes("stays upgraded")).toBe(direction === "roll-back" && !staysOld);
    }
  }
  expect(torn).toBeGreaterThan(0);
}, 600_000);
