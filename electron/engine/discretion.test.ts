// What a state holds is neither given away nor obeyed.
import { chmodSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { dataResources, initAndApply, listed } from "../../e2e/support/clis.ts";
import { startTrusted } from "../../e2e/support/engine.ts";
import { KILLED, startEngineProcess, withEngineProcess } from "../../e2e/support/engine-process.ts";
import { stageMoves } from "../../e2e/support/interruptions.ts";
import { remoteRoots } from "../../e2e/support/remote-roots.ts";
import { contentsOf, read, scratch, writeFiles } from "../../e2e/support/scratch.ts";
import { at, idsOf, stateText } from "../../e2e/support/states.ts";
import { formatKey } from "../../shared/state/address.ts";

const PLANTED = /planted|cGxhbnRlZ|backend-password/;
const secretive = (version) =>
  stateText(
    {
      "t.a": {
        attributes: {
          id: "a",
          marked: `planted-marked-${version}`,
          password: `planted-named-${version}`,
          url: "postgres://me:planted-url@db",
          policy: '{"api_key":"planted-in-json"}',
        },
        sensitive_attributes: [[{ type: "get_attr", value: "marked" }]],
        private: btoa("planted-private"),
      },
      "t.b": { attributes: { id: "planted-output", note: "see planted-output" }, dependencies: ["t.a"] },
    },
    { serial: version, outputs: { o: { value: "planted-output", type: "string", sensitive: true } } },
  );
const cutInSecret = secretive(1).slice(0, secretive(1).indexOf("planted-named") + 10);

/** Asks for all that the window can show of a state without Reveal. Returns how many requests were answered. */
async function lookEverywhere(api, state) {
  await api.load({ state });
  const asked = [
    api.rows({ view: { state, filter: "", toggled: [] }, start: 0, end: 99 }),
    api.values({ state, of: "outputs" }),
    api.problems({ state }),
    api.graph({ state, targets: [] }),
    api.timeline({ state }),
    api.search({ query: "lanted" }),
    ...[at("t.a"), at("t.b")].flatMap((target) => [
      ...["inspect", "relations", "follow", "keyAttributes"].map((method) => api[method]({ state, target })),
      ...["masked", "editable"].map((form) => api.json({ state, target, form })),
      api.values({ state, of: target }),
    ]),
  ];
  return (await Promise.allSettled(asked)).filter(({ status }) => status === "fulfilled").length;
}

test("planted secrets reach no message, error, export or file of ours", async () => {
  const { folder, backends, openIn } = await remoteRoots(
    { remote: secretive(1) },
    {
      "other.tfstate": secretive(2),
      "cut.tfstate": cutInSecret,
      "unquoted.tfstate": secretive(1).replace('"planted-named-1"', "planted-named-1"),
      "local/main.tf": "",
      "local/terraform.tfstate": stateText({ "t.c": "c" }),
    },
  );
  const [backend] = backends;
  const [home, temporary, exports] = [scratch(), scratch(), scratch()];
  const before = contentsOf(folder);
  const engine = startEngineProcess(home, {
    env: { TMPDIR: temporary, TF_LOG: "trace", TF_LOG_PATH: join(temporary, "log") },
  });
  onTestFinished(() => engine.kill());
  const { api } = engine;
  await openIn(api);
  const states = Object.values((await api.overview()).states);
  const { id: state } = states.find(({ remote }) => remote);
  expect(await lookEverywhere(api, state)).toBe(20);
  for (const { id } of states) await lookEverywhere(api, id);

  const other = { kind: "file", path: join(folder, "other.tfstate") };
  const { entries } = await api.compare({ state, local: other });
  expect(entries).toHaveLength(1);
  await api.entryDiff({ entry: entries[0].id, left: "local", right: "remote" });
  await api.entryJson({ entry: entries[0].id, from: "local" });
  await api.wholeDiff();
  await api.closeComparison();

  await stageMoves(api, [["remote / default", "t.a", "local / default"]]);
  await api.stageForget({ state, targets: [at("t.b")] });
  for (const format of ["blocks", "script", "tfmigrate"]) await api.saveCode({ format, folder: exports });
  const review = await api.review({ kind: "staged" });
  for (const { item } of review.states.flatMap(({ items }) => items)) await api.itemDiff({ listing: review.id, item });
  backend.pushes = "refuse";
  await expect(engine.apply()).rejects.toMatchObject({ code: "interrupted" });
  expect(JSON.stringify(contentsOf(home))).not.toMatch(PLANTED);
  backend.pushes = "accept";
  await engine.apply({ kind: "finish", journal: (await api.overview()).interrupted.journal });
  await lookEverywhere(api, state);

  expect(engine.told()).not.toMatch(PLANTED);
  expect(readdirSync(exports).length).toBeGreaterThanOrEqual(3);
  expect(JSON.stringify([home, temporary, exports].map(contentsOf))).not.toMatch(PLANTED);
  expect(Object.keys(contentsOf(folder)).filter((name) => !(name in before) && !name.endsWith(".backup"))).toEqual([]);
  expect(
    (
      await api.revealValue({
        state: states.find(({ label }) => label === "other.tfstate").id,
        of: at("t.a"),
        path: ["marked"],
      })
    ).text,
  ).toMatch(PLANTED);
});

test("the plain copies of a plan that is killed are gone after the next start", async () => {
  const folder = scratch({
    "main.tf": 'resource "terraform_data" "a" {\n  input = sensitive("${"plan"}ted")\n}\n',
    // Stands in for terraform, and dies with the engine once the copies are made.
    "killer.sh": '#!/bin/sh\ncase "$*" in *" plan "*) kill -9 $PPID; exit;; esac\nexec terraform "$@"\n',
  });
  await initAndApply("terraform", folder);
  const [home, temporary] = [scratch(), scratch()];
  await withEngineProcess(home, { env: { TMPDIR: temporary } }, async ({ api }) => {
    const { show: state } = await api.open({ paths: [folder] });
    await api.trust({ path: folder });
    await api.configureRoot({
      root: folder,
      settings: { cli: "terraform", command: `sh ${join(folder, "killer.sh")}` },
    });
    await api.load({ state });
    await api.stageTaint({ state, targets: [at("terraform_data.a")], tainted: true });
    await expect(api.prove({ review: (await api.review({ kind: "staged" })).id })).rejects.toThrow(KILLED);
  });
  expect(JSON.stringify(contentsOf(home))).toMatch(PLANTED);
  await withEngineProcess(home, {}, ({ api }) => api.overview());
  expect(JSON.stringify([home, temporary].map(contentsOf))).not.toMatch(PLANTED);
});

test("a plan's error does not quote a secret, even one that only its name gives away", async () => {
  const code = 'resource "terraform_data" "a" {\n  input = { password = "${"plan"}ted-named" }\n}\n';
  const folder = scratch({ "main.tf": code + dataResources("b") });
  await initAndApply("terraform", folder);
  writeFiles(folder, { "more.tf": 'output "o" {\n  value = tonumber(terraform_data.a.output.password)\n}\n' });
  const { api, sent } = await startTrusted(folder, "terraform");
  const [state] = Object.keys((await api.overview()).states);
  await api.load({ state });
  await api.stageTaint({ state, targets: [at("terraform_data.b")], tainted: true });
  const proof = await api.prove({ review: (await api.review({ kind: "staged" })).id });
  expect(proof.states[0].failure.message).toContain("Invalid function argument");
  expect(JSON.stringify(sent)).not.toMatch(PLANTED);
});

test("shell syntax, markup and a leading - in names and keys stay text, through a plan and an Apply", async () => {
  const key = "-lock=false $(touch ran) `touch ran`; <b>'\"\n";
  const address = `terraform_data.a${formatKey(key)}`;
  const block = `resource "terraform_data" "a" {\n  for_each = toset(${formatKey(key)})\n}\n`;
  const [from, to] = ["-help", "$(touch ran); <b>"];
  const folder = scratch({ [`${from}/main.tf`]: block, [`${to}/main.tf`]: "" });
  await initAndApply("terraform", join(folder, from));
  const ids = idsOf(read(folder, from, "terraform.tfstate"));
  writeFiles(folder, { [`${from}/main.tf`]: "", [`${to}/main.tf`]: block });
  const engine = await startTrusted(folder, "terraform");
  await stageMoves(engine.api, [[`${from} / default`, address, `${to} / default`]]);
  const { id } = await engine.api.review({ kind: "staged" });
  await engine.api.prove({ review: id });
  await engine.api.apply({ review: id });
  expect([await listed("terraform", join(folder, to)), idsOf(read(folder, to, "terraform.tfstate"))]).toEqual([
    [address],
    ids,
  ]);
  expect(Object.keys(contentsOf(folder)).filter((name) => /(^|\/)ran$/.test(name))).toEqual([]);
});

test("in an untrusted folder, no request starts a process", async () => {
  const tools = ["terraform", "tofu", "terragrunt", "git"];
  const spies = scratch(
    Object.fromEntries(tools.map((name) => [name, '#!/bin/sh\necho "$0 $*" >> "${0%/*}/started"\n'])),
  );
  for (const name of tools) chmodSync(join(spies, name), 0o755);
  const folder = scratch({
    "remote/main.tf": 'terraform {\n  backend "http" {}\n}\n',
    "local/main.tf": 'data "external" "x" {\n  program = ["git"]\n}\n',
    "local/terraform.tfstate": stateText({ "t.a": "a", "t.b": "b" }),
    "local/errored.tfstate": stateText({ "t.a": "other" }, { serial: 2 }),
    "unit/terragrunt.hcl": 'locals {\n  x = run_cmd("git")\n}\nterraform {\n  source = "../local"\n}\n',
    "encrypted/main.tofu": "terraform {\n  encryption {}\n}\n",
    "encrypted/terraform.tfstate": '{"serial":1,"lineage":"l","meta":{},"encrypted_data":"","encryption_version":"v0"}',
  });
  const env = { PATH: spies + delimiter + process.env.PATH };
  await withEngineProcess(scratch(), { env }, async ({ api, apply }) => {
    await api.open({ paths: [folder] });
    const { states, projects } = await api.overview();
    const local = Object.values(states).find(({ label }) => label === "local / default").id;
    await api.load({ state: local });
    await api.stageForget({ state: local, targets: [at("t.b")] });
    const prove = async () => api.prove({ review: (await api.review({ kind: "staged" })).id });
    const requests = [
      ...projects[0].roots.flatMap(({ key: root }) => [
        () => api.configureRoot({ root, settings: { cli: "tofu" } }),
        () => api.initRoot({ root }),
        () => api.createWorkspace({ root, name: "new" }),
      ]),
      ...Object.keys(states).flatMap((state) => [
        () => lookEverywhere(api, state),
        () => api.lock({ state }),
        () => api.forceUnlock({ state, holder: { id: "1" } }),
        () => api.suggestMoves({ states: [state] }),
        () => api.stageImport({ state, address: "t.new", id: "new" }),
        () => api.startRun({ state, operation: "init" }),
        () => api.compare({ state, local: { kind: "file", path: join(folder, "encrypted/terraform.tfstate") } }),
        () => api.review({ kind: "delete", state }),
      ]),
      ...[api.loadAll, api.tryAgain, api.rescan].map((ask) => () => ask()),
      prove,
    ];
    for (const request of requests)
      await request().catch(({ code, message }) => expect(code, message).not.toBe("system"));
    await apply();
    expect(idsOf(read(folder, "local/terraform.tfstate"))).toEqual({ "t.a": "a" });
    expect(Object.keys(contentsOf(spies))).not.toContain("started");

    await api.trust({ path: folder });
    await expect(api.initRoot({ root: join(folder, "remote") })).rejects.toThrow("does not answer as");
    expect(read(spies, "started")).toContain("tofu");
  });
});
