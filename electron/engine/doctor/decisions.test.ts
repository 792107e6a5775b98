// Each repair that the window offers for a choice, made as the window makes it, and then judged by the real CLI.
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { init, listed, runCli, tryCli } from "../../../e2e/support/clis.ts";
import { check, copyOf } from "../../../e2e/support/doctor.ts";
import { startEngine } from "../../../e2e/support/engine.ts";
import { read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { idsOf, parse, stateText } from "../../../e2e/support/states.ts";

async function open(folder) {
  const engine = await startEngine([folder]);
  const [{ id: state }] = Object.values((await engine.api.overview()).states).filter(
    ({ location }) => location === join(folder, "terraform.tfstate"),
  );
  const problems = async () => (await engine.api.problems({ state })).problems;
  const offered = async (words) =>
    (await problems()).flatMap(({ title, repairs }) =>
      repairs
        .filter(({ label }) => (words.test ? words.test(label) : label.includes(words)))
        .map((repair) => ({ ...repair, title })),
    );
  const repair = async (words) => {
    expect(await offered(words)).not.toEqual([]);
    for (let [next] = await offered(words); next; [next] = await offered(words))
      await engine.api.repair({ state, title: next.title, label: next.label });
    await engine.apply();
  };
  return { ...engine, state, problems, offered, repair };
}

const short = (addresses) => addresses.map((address) => address.replace("terraform_data.", "")).sort();
const expectedIn = (folder) => short(JSON.parse(read(folder, "expected.json")).addresses);
const idsIn = (folder) =>
  [...read(folder, "terraform.tfstate").matchAll(/"id": ?"([^"]*)"/g)].map(([, id]) => id).sort();
const ALL = ["crate[0]", "crate[1]", "orchard", "press", 'vat["dry"]', 'vat["sweet"]'];

/** `clean`: the code matches the result. `keeps`: no object is dropped. Addresses default to the case's own. */
test.each([
  ["duplicate-instance-different-ids", "Keep the first", { keeps: true, addresses: [...ALL, "press_2"] }],
  ["duplicate-instance-different-ids", "Keep the second", { keeps: true, addresses: [...ALL, "press_2"] }],
  ["duplicate-resource-block", /terraform$/, { keeps: true, clean: true }],
  ["emptied-state", "Restore", { clean: true }],
  [
    "invalid-resource-name",
    "terraform_data.orchard",
    { keeps: true, clean: true, addresses: ["crate[0]", "crate[1]", "orchard"] },
  ],
  ["invalid-resource-name", "_9orchard", { keeps: true, addresses: ["crate[0]", "crate[1]", "_9orchard"] }],
  ["keyless-and-zero-key", "Keep the first", { keeps: true, addresses: ["well[0]", "well_2"] }],
  ["keyless-and-zero-key", "Keep the second", { keeps: true, addresses: ["well[0]", "well_2"] }],
  [
    "mixed-count-foreach-keys",
    "Rename",
    { keeps: true, clean: true, addresses: ['row["east"]', 'row["north"]', 'row["west"]'] },
  ],
  ["newer-schema-version", "Take it from", { keeps: true, clean: true }],
  ["newer-schema-version", "Set its schema version", { keeps: true, clean: true }],
  ["nul-in-addresses", "Re", { keeps: true }],
  ["orphan-deposed", "Make it the current", { keeps: true, addresses: ["badge", "fence"] }],
  ["orphan-deposed", "Forget", { addresses: ["fence"] }],
  ["provider-config-not-present", "Use the default", { keeps: true }],
  ["provider-config-not-present", "Forget", { addresses: ["gate"] }],
  ["same-object-twice", "Forget terraform_data.old_press", { clean: true, addresses: ALL }],
  [
    "same-object-twice",
    "Forget terraform_data.press",
    { addresses: ALL.map((name) => name.replace("press", "old_press")) },
  ],
  ["show-json-as-state", "Rebuild", { keeps: true, clean: true }],
  ["stuck-deposed", "Forget", { clean: true }],
  ["unsupported-attribute", "Remove", { keeps: true, clean: true }],
])("%s, repaired with %s, plans in Terraform", async (name, words, { addresses, keeps, clean }) => {
  const folder = copyOf(name);
  const ids = idsIn(folder);
  await (await open(folder)).repair(words);

  await init("terraform", folder);
  expect(short(await listed("terraform", folder))).toEqual(addresses?.toSorted() ?? expectedIn(folder));
  if (keeps) expect(idsIn(folder)).toEqual(ids);
  await runCli("terraform", folder, "show", "-json");
  await runCli("terraform", folder, "plan", ...(clean ? ["-detailed-exitcode"] : []));
  expect((await check(folder)).problems).toEqual([]);
});

test.each([0, 1])("the rival whose ID is on button %i keeps the address", async (position) => {
  const folder = copyOf("duplicate-instance-different-ids");
  const { offered, repair } = await open(folder);
  const { label } = (await offered("Keep the"))[position];
  await repair(label);
  expect(label).toContain(`(${idsOf(read(folder, "terraform.tfstate"))["terraform_data.press"]})`);
});

test("an instance without a key joins the numbered ones", async () => {
  const folder = scratch({ "main.tf": "", "terraform.tfstate": stateText({ "t.a": "x", "t.a[1]": "y" }) });
  await (await open(folder)).repair("Rename");
  expect(idsOf(read(folder, "terraform.tfstate"))).toEqual({ "t.a[0]": "x", "t.a[1]": "y" });
});

test.each(["", "provider[oops"])(
  "a resource with the provider %j, which Terraform drops, is given back",
  async (text) => {
    const folder = copyOf("stale-lock");
    const state = JSON.parse(read(folder, "terraform.tfstate"));
    state.resources[1].provider = text;
    writeFiles(folder, { "terraform.tfstate": JSON.stringify(state) });
    await (await open(folder)).repair("Use builtin/terraform");
    await runCli("terraform", folder, "plan", "-detailed-exitcode");
  },
);

test.each([
  [
    "a dependency that is no list",
    "Rewrite",
    ({ resources }) => Object.assign(resources[1].instances[0], { dependencies: "terraform_data.press" }),
  ],
  [
    "dependencies that are a number",
    "Rewrite",
    ({ resources }) => Object.assign(resources[1].instances[0], { dependencies: 7 }),
  ],
  [
    "an unknown path step",
    "Drop the unreadable",
    ({ resources }) => Object.assign(resources[1].instances[0], { sensitive_attributes: [[{ type: "x" }]] }),
  ],
  ["a module without its prefix", "Rename to", ({ resources }) => Object.assign(resources[1], { module: "barn" })],
  ["a version that is none", "Clear it", (state) => Object.assign(state, { terraform_version: "x.y" })],
  ["no format version", "Keep what is whole", (state) => delete state.version],
  ["a negative serial", "Keep what is whole", (state) => Object.assign(state, { serial: -1 })],
])("a state with %s, which Terraform refuses, is repaired", async (_, words, spoil) => {
  const folder = copyOf("s3-digest-mismatch");
  const state = JSON.parse(read(folder, "terraform.tfstate"));
  spoil(state);
  writeFiles(folder, { "terraform.tfstate": JSON.stringify(state, null, 2) });
  expect((await tryCli("terraform", folder, "state", "list")).failed).toBe(true);
  await (await open(folder)).repair(words);
  await runCli("terraform", folder, "plan", "-detailed-exitcode");
  expect(parse(read(folder, "terraform.tfstate")).lineage).toBe(state.lineage);
});

test("OpenTofu's registry is replaced with Terraform's", async () => {
  const folder = copyOf("registry-host-mismatch");
  await (await open(folder)).repair("Replace it");
  expect(short(await listed("terraform", folder))).toEqual(expectedIn(folder));
  expect((await runCli("terraform", folder, "providers")).match(/registry[\w./]+/g).sort()).toEqual([
    "registry.terraform.io/hashicorp/aws",
    "registry.terraform.io/hashicorp/random",
  ]);
});

test("a backend record leads to the real state", async () => {
  const folder = copyOf("backend-pointer-as-state");
  const [{ path }] = await (await open(folder)).offered("Open");
  expect(short(await listed("terraform", scratch({ "terraform.tfstate": read(path) })))).toEqual(expectedIn(folder));
});

test.each([
  ["git-conflict-same-address", "Merge side by side", ["crate[0]", "crate[1]", "ladder", "orchard", "wagon"]],
  ["lineage-mismatch", "Compare", ALL],
])("%s is merged with either side winning", async (name, words, addresses) => {
  const results = [];
  for (const choice of ["local", "remote"]) {
    const folder = copyOf(name);
    const { api, apply, state, offered } = await open(folder);
    for (const { id } of Object.values((await api.overview()).states)) await api.load({ state: id });
    const [{ local }] = await offered(words);
    const entries = (await api.compare({ state, local })).entries.filter(({ undecided }) => undecided);
    await api.decide({ entries: entries.map(({ id }) => id), decision: { choice } });
    await apply({ kind: "merge" });
    expect(short(await listed("terraform", folder))).toEqual(addresses);
    results.push(idsIn(folder));
  }
  expect(results[0]).not.toEqual(results[1]);
});

test.each(["errored-tfstate", "errored-tfstate-forked"])(
  "a merged %s cannot be pushed over the result",
  async (name) => {
    const [byCommand, byWindow] = [copyOf(name), copyOf(name)];
    const stray = read(byCommand, "errored.tfstate");
    await check(byCommand, "--fix");
    const { api, apply, state, offered } = await open(byWindow);
    await api.compare({ state, local: (await offered("Compare"))[0].local });
    await apply({ kind: "merge" });
    for (const folder of [byCommand, byWindow]) {
      expect(parse(read(folder, "terraform.tfstate")).serial).toBe(parse(stray).serial + 1);
      writeFiles(folder, { old: stray });
      expect((await tryCli("terraform", folder, "state", "push", "old")).stderr).toContain("over newer state");
    }
  },
);

test.each([
  ["newer-schema-version", ["plan"], "newer-schema"],
  ["newer-schema-version", ["show", "-json"], "newer-schema"],
  ["identity-mismatch", ["plan"], "newer-identity"],
  ["identity-mismatch", ["show", "-json"], "newer-identity"],
  ["unsupported-attribute", ["show", "-json"], "unsupported-attribute"],
])("%s is found from what %j prints, in colour", async (name, command, kind) => {
  const folder = copyOf(name);
  // The built-in schema is known only up to 1.15, so that nothing but the output can tell.
  const later = read(folder, "terraform.tfstate").replace(
    /"terraform_version": "[^"]*"/,
    '"terraform_version": "1.99.0"',
  );
  writeFiles(folder, { "terraform.tfstate": later });
  const { api, state, problems } = await open(folder);
  expect(await problems()).toEqual([]);
  const { stderr } = await execa("terraform", command, { cwd: folder, reject: false });
  await api.explainOutput({ state, text: stderr });
  expect(await problems()).toMatchObject([{ kind, target: { name: "press" } }]);
});
