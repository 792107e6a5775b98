// A disk that is really full, folders that are really closed to us, and files that change under an open window.
import {
  chmodSync,
  lstatSync,
  readdirSync,
  renameSync,
  rmSync,
  statfsSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startEngine } from "../../../e2e/support/engine.ts";
import { startEngineProcess } from "../../../e2e/support/engine-process.ts";
import { settle, stageMoves } from "../../../e2e/support/interruptions.ts";
import { backupsIn, contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";

const [A, B] = ["a.tfstate", "b.tfstate"];
const heavy = (id, size) => ({ attributes: { id, padding: "x".repeat(size) } });
const FILES = {
  [A]: stateText({ "t.x": heavy("x", 20_000), "t.z": "a" }),
  [B]: stateText({ "t.z": heavy("b", 20_000) }, { lineage: "lineage-2" }),
};
const MOVE = [[A, "t.x", B]];
const MOVED = [{ "t.z": "a" }, { "t.x": "x", "t.z": "b" }];
const idsIn = (folder) => [A, B].map((name) => idsOf(read(folder, name)));
const textsIn = (folder) => ({ [A]: read(folder, A), [B]: read(folder, B) });

async function confined(home, wrapper) {
  const engine = startEngineProcess(home, { wrapper });
  onTestFinished(() => engine.kill());
  await engine.api.overview();
  return engine;
}

async function stageIn({ api }, folder) {
  await api.open({ paths: [folder] });
  await stageMoves(api, MOVE);
}

// Namespaces, and the commands that make them, are Linux's alone.
describe.runIf(process.platform === "linux")("on a small disk", () => {
  const PAGE = 4096;
  const onSmallDisk = (folder) => [
    ...["unshare", "--map-root-user", "--mount", "sh", "-c"],
    ...['mount -t tmpfs -o size=1m tmpfs "$0" && exec "$@"', folder],
  ];

  test.each(["project", "data folder"])(
    "whichever page of the %s's is the last, all is written or nothing",
    async (full) => {
      const [home, project] = [scratch(), scratch()];
      const engine = await confined(home, onSmallDisk(full === "project" ? project : home));
      const inside = (path) => `/proc/${engine.pid}/root${path}`;
      const [folder, disk] = [inside(project), inside(full === "project" ? project : home)];
      writeFiles(folder, FILES);
      await stageIn(engine, project);

      const failures = new Set();
      for (let free = 0; ; free++) {
        rmSync(join(disk, "filler"), { force: true });
        writeFileSync(join(disk, "filler"), Buffer.alloc((statfsSync(disk).bavail - free) * PAGE));
        const failure = await engine.apply().then(
          () => undefined,
          (error) => error,
        );
        if (!failure) break;
        expect(failure.message).toMatch(
          /no space left.* (No state has been changed|It has been put back as it was)\.$/,
        );
        failures.add(failure.message.replace(/:.*/, "").replaceAll(`${project}/`, "").replace(` in ${home}`, ""));
        expect(textsIn(folder)).toEqual(FILES);
        expect(await engine.api.overview()).toMatchObject({ interrupted: undefined, staged: { steps: { length: 1 } } });
        for (const backup of backupsIn(folder)) {
          expect(Object.values(FILES)).toContain(read(backup));
          rmSync(backup);
        }
        expect(readdirSync(folder).filter((name) => name !== "filler")).toEqual([A, B]);
      }
      expect(idsIn(folder)).toEqual(MOVED);
      const expected = full === "project" ? ["Could not lock a.tfstate", "b.tfstate could not be written"] : [];
      expect([...failures]).toEqual(expect.arrayContaining(["Could not back up a.tfstate", ...expected]));
    },
  );

  test("a state that cannot grow, and is written second, leaves an Apply that rolls back", async () => {
    const folder = scratch({ ...FILES, "c.tfstate": stateText({ "t.z": "c" }) });
    const before = contentsOf(folder);
    const engine = await confined(scratch(), ["prlimit", "--fsize=30000"]);
    await engine.api.open({ paths: [folder] });
    await stageMoves(engine.api, [[A, "t.z", "c.tfstate", "t.w"], ...MOVE]);
    await expect(engine.apply()).rejects.toThrow(/put back as it was. c.tfstate had already been written/);
    await settle(engine.api, "roll-back");
    expect([textsIn(folder), idsOf(read(folder, "c.tfstate"))]).toEqual([FILES, idsOf(before["c.tfstate"])]);
  });
});

// Permissions mean nothing to root, and are of another kind on Windows.
describe.runIf(process.platform !== "win32")("as an ordinary user", () => {
  const ORDINARY = process.getuid?.() === 0 ? ["unshare", "--map-user=54321", "--map-group=65534"] : [];

  test.each([
    ["folder", (folder) => folder, "Could not lock a.tfstate"],
    ["file", (folder) => join(folder, B), "Could not lock b.tfstate"],
    ["data folder", (_, home) => home, "Could not back up a.tfstate"],
  ])("a read-only %s stops the Apply before any write, until it is opened up", async (_, pathOf, message) => {
    const [folder, home] = [scratch(FILES), scratch()];
    const engine = await confined(home, ORDINARY);
    await stageIn(engine, folder);
    chmodSync(pathOf(folder, home), 0o500);
    const failure = await engine.apply().catch((error) => error);
    chmodSync(pathOf(folder, home), 0o700);
    expect(failure.message).toMatch(new RegExp(`^${message}: .*permission denied.* No state has been changed.$`));
    expect(textsIn(folder)).toEqual(FILES);
    await engine.apply();
    expect(idsIn(folder)).toEqual(MOVED);
  });

  test("a linked state keeps its link and its mode, and needs no right to its target's folder", async () => {
    const [folder, elsewhere] = [scratch({ [A]: FILES[A] }), scratch({ state: FILES[B] })];
    symlinkSync(join(elsewhere, "state"), join(folder, B));
    chmodSync(join(elsewhere, "state"), 0o664);
    chmodSync(elsewhere, 0o500);
    const engine = await confined(scratch(), ORDINARY);
    await stageIn(engine, folder);
    await engine.apply().finally(() => chmodSync(elsewhere, 0o700));
    expect(idsIn(folder)).toEqual(MOVED);
    expect([lstatSync(join(folder, B)).isSymbolicLink(), statSync(join(folder, B)).mode]).toEqual([true, 0o100664]);
  });
});

test("a file that is replaced after the review is reviewed again, and the new one is written", async () => {
  const folder = scratch(FILES);
  const engine = await startEngine();
  await stageIn(engine, folder);
  const { id } = await engine.api.review({ kind: "staged" });
  writeFiles(folder, { new: stateText({ "t.theirs": "theirs" }, { lineage: "lineage-2" }) });
  renameSync(join(folder, "new"), join(folder, B));
  await expect(engine.api.apply({ review: id })).rejects.toMatchObject({ code: "changed" });
  expect(read(folder, A)).toBe(FILES[A]);
  await engine.apply();
  expect(idsIn(folder)).toEqual([MOVED[0], { "t.theirs": "theirs", "t.x": "x" }]);
});

test("two engines that apply to the same files at once both get their way, one after the other", async () => {
  const names = Array.from({ length: 10 }, (_, at) => `n${at}`);
  const own = (type) => Object.fromEntries(names.map((name) => [`${type}.${name}`, `${type} ${name}`]));
  const folder = scratch({ [A]: stateText(own("left")), [B]: stateText(own("right")) });
  const engines = await Promise.all([confined(scratch()), confined(scratch())]);
  for (const { api } of engines) await api.open({ paths: [folder] });
  let clashes = 0;
  for (const name of names) {
    await stageMoves(engines[0].api, [[A, `left.${name}`, B]]);
    await stageMoves(engines[1].api, [[B, `right.${name}`, A]]);
    const reviews = await Promise.all(engines.map(({ api }) => api.review({ kind: "staged" })));
    const results = await Promise.allSettled(engines.map(({ api }, at) => api.apply({ review: reviews[at].id })));
    for (const [at, { reason }] of results.entries()) {
      if (!reason) continue;
      clashes++;
      expect(reason.code).toMatch(/^(locked|changed)$/);
      await engines[at].apply();
    }
  }
  expect(clashes).toBeGreaterThanOrEqual(names.length);
  expect(idsIn(folder)).toEqual([own("right"), own("left")]);
});
