import { expect, test } from "vitest";
import { dataResources, initAndApply, listed, runCli, statecraft } from "../../../e2e/support/clis.ts";
import { check, checkWith, copyOf } from "../../../e2e/support/doctor.ts";
import { backupsIn, contentsOf, read, scratch, writeFiles } from "../../../e2e/support/scratch.ts";
import { idsOf, stateText } from "../../../e2e/support/states.ts";

/** Repaired without a decision. */
const AUTOMATIC = {
  "aws-chunked-framing": "chunk-framing",
  "check-results-unknown-kind": "check-results",
  "dependency-cycle": "dependency-cycle",
  "duplicate-instance": "duplicate-instance",
  "duplicate-json-keys": "repeated-keys",
  "errored-tfstate": "stray-state",
  "errored-tfstate-forked": "stray-state",
  "git-conflict-markers": "conflict-markers",
  "git-markers-stripped": "repeated-keys",
  "hand-edit-syntax": "trailing-comma",
  "identity-mismatch": "newer-identity",
  "legacy-dependency-syntax": "malformed-field",
  "legacy-provider-address": "legacy-provider",
  "nul-in-addresses": "invalid-address",
  "sensitive-attributes-malformed": "malformed-field",
  "stale-lock": "stale-lock",
  "state-in-dot-terraform": "stray-state",
  "stdout-noise": "captured-output",
  "trailing-garbage": "trailing-text",
  truncated: "cut-off",
  "utf16-powershell": "encoding",
  "utf8-bom": "encoding",
  "zero-byte": "emptied",
};

const NEEDS_A_DECISION = {
  "backend-pointer-as-state": "backend-record",
  "duplicate-instance-different-ids": "duplicate-instance",
  "duplicate-resource-block": "duplicate-resource",
  "emptied-state": "emptied",
  "git-conflict-same-address": "conflict-markers",
  "invalid-resource-name": "invalid-address",
  "keyless-and-zero-key": "mixed-keys",
  "lineage-mismatch": "unrelated-lineage",
  "mixed-count-foreach-keys": "mixed-keys",
  "newer-schema-version": "newer-schema",
  "opentofu-encrypted": "encrypted",
  "orphan-deposed": "deposed",
  "provider-config-not-present": "provider-gone",
  "registry-host-mismatch": "foreign-registry",
  "same-object-twice": "tracked-twice",
  "show-json-as-state": "show-json",
  "stuck-deposed": "deposed",
  "unsupported-attribute": "unsupported-attribute",
};

test.each(Object.entries(AUTOMATIC))("%s is repaired, and Terraform lists what it should", async (name, kind) => {
  const folder = copyOf(name);
  expect((await check(folder, "--fix")).problems).toContainEqual(expect.objectContaining({ kind, fixed: true }));
  expect((await check(folder)).exitCode).toBe(0);
  const alone = scratch({ "terraform.tfstate": read(folder, "terraform.tfstate") });
  expect((await listed("terraform", alone)).sort()).toEqual(JSON.parse(read(folder, "expected.json")).addresses.sort());
});

test.each(Object.entries(NEEDS_A_DECISION))("%s is named, and --fix leaves it alone", async (name, kind) => {
  const folder = copyOf(name);
  const before = contentsOf(folder);
  expect((await check(folder, "--fix")).kinds).toContain(kind);
  expect(contentsOf(folder)).toEqual(before);
});

test("legacy providers get their namespace and keep their alias", async () => {
  const folder = copyOf("legacy-provider-address");
  await check(folder, "--fix");
  expect(JSON.parse(read(folder, "terraform.tfstate")).resources.map(({ provider }) => provider)).toEqual([
    'provider["registry.terraform.io/hashicorp/aws"].west',
    'provider["registry.terraform.io/hashicorp/random"]',
  ]);
});

test("a state emptied in one step, unlike a destroyed one, is a warning", async () => {
  expect((await check(copyOf("emptied-state"))).problems).toMatchObject([{ kind: "emptied", severity: "warning" }]);
});

test("a resource in many cycles is freed of them all", async () => {
  const names = Array.from({ length: 12 }, (_, at) => `t.n${at}`);
  const needing = (id, dependencies) => ({ attributes: { id }, dependencies });
  const specs = Object.fromEntries(names.map((name) => [name, needing(name, ["t.z"])]));
  const folder = scratch({
    "main.tf": names.map((name) => `resource "t" "${name.slice(2)}" {\n  depends_on = [t.z]\n}\n`).join(""),
    "terraform.tfstate": stateText({ ...specs, "t.z": needing("z", names) }),
  });
  expect((await check(folder, "--fix")).exitCode).toBe(0);
  expect(read(folder, "terraform.tfstate").match(/"t\.\w+"(?=\s*\])/g)).toEqual(names.map(() => '"t.z"'));
});

test("a damaged errored.tfstate is reported, and neither file is written", async () => {
  const folder = copyOf("errored-tfstate");
  const before = contentsOf(writeFiles(folder, { "errored.tfstate": read(folder, "errored.tfstate").slice(0, -300) }));
  expect([(await check(folder, "--fix")).kinds, contentsOf(folder)]).toEqual([["stray-state"], before]);
});

test("a root's state that is named as a file is still judged with its code", async () => {
  const { exitCode, problems } = await checkWith(
    scratch(),
    copyOf("git-conflict-markers"),
    "terraform.tfstate",
    "--fix",
  );
  expect([exitCode, problems]).toMatchObject([0, [{ kind: "conflict-markers", fixed: true }]]);
});

test("escape sequences in IDs never reach the terminal", async () => {
  const rivals = stateText({ "t.a": "\u001b[2J", "t.a[0]": "b" });
  const { stdout } = await statecraft(scratch(), scratch({ "a.tfstate": rivals }), "check", ".");
  expect([stdout.includes("[2J"), stdout.includes("\u001b")]).toEqual([true, false]);
});

test.each(["\0".repeat(4096), "\r\n", "{}\n", "null"].map((text) => [text.slice(0, 4), text]))(
  "a state wiped to %j is restored from its backup",
  async (_, text) => {
    const folder = writeFiles(copyOf("zero-byte"), { "terraform.tfstate": text });
    expect((await check(folder, "--fix")).problems).toMatchObject([{ kind: "blank", fixed: true }]);
    await runCli("terraform", folder, "plan", "-detailed-exitcode");
  },
);

test("control characters in addresses never reach the terminal", async () => {
  const { stdout, exitCode } = await statecraft(scratch(), copyOf("nul-in-addresses"), "check", ".");
  expect([exitCode, stdout.includes("\0")]).toEqual([1, false]);
});

test("Terraform's own error is enough to explain a digest that does not match", async () => {
  const folder = copyOf("s3-digest-mismatch");
  const digest = "0123456789abcdef".repeat(2);
  writeFiles(folder, {
    error: `Error: state data in S3 does not have the expected content.\nCalculated checksum: ${digest}\n`,
  });
  expect((await check(folder, "--error", "error")).problems).toMatchObject([
    { kind: "digest-mismatch", command: expect.stringContaining(digest) },
  ]);
});

test("faults on top of each other are all repaired, and the damaged bytes are kept", async () => {
  const state = stateText({ "terraform_data.a": "1", "terraform_data.b": "2" });
  const damaged = `\uFEFFAcquiring state lock...\n${state.replace(/\n {2}\]/, ",\n  ]")}Releasing state lock...\n`;
  const folder = scratch({ "main.tf": "", "terraform.tfstate": damaged.replaceAll("\n", "\r\n") });
  const before = read(folder, "terraform.tfstate");
  expect((await check(folder, "--fix")).exitCode).toBe(0);
  expect(idsOf(read(folder, "terraform.tfstate"))).toEqual(idsOf(state));
  expect(backupsIn(folder).map((path) => read(path))).toEqual([before]);
});

test("a state that Terraform wrote has no problems", async () => {
  const folder = scratch({ "main.tf": `${dataResources("a", "b")}resource "random_pet" "p" {\n  count = 2\n}\n` });
  await initAndApply("terraform", folder);
  expect(await check(folder)).toMatchObject({ exitCode: 0, problems: [] });
});

const version = (serial, objects) =>
  stateText(Object.fromEntries(Object.entries(objects).map(([name, id]) => [`terraform_data.${name}`, id]))).replace(
    /"serial": \d+/,
    `"serial": ${serial}`,
  );
const [AB, ABC] = [version(5, { a: "1", b: "2" }), version(6, { a: "1", b: "2", c: "3" })];
const cutAt = (text, mark) => text.slice(0, text.indexOf(mark) + mark.length);

test.each([
  ["a stray bracket ends the state early", "abc", ABC.replace("\n    },", "\n    }]},"), {}],
  ["three states are appended", "abc", version(4, { a: "1" }) + AB + ABC, {}],
  ["a later state is appended in part", "abc", AB + ABC.slice(0, -40), {}],
  ["errored.tfstate has destroyed something", "ad", ABC, { "errored.tfstate": version(9, { a: "1", d: "4" }) }],
  [
    "one side of a conflict has destroyed something",
    "ac",
    `<<<<<<< HEAD\n${version(6, { a: "1" })}=======\n${ABC}>>>>>>> theirs\n`,
    {},
  ],
  [
    "the backup has what the code has dropped",
    "ab",
    cutAt(version(50, { a: "1", b: "2" }), '"name": "b"'),
    { "terraform.tfstate.backup": ABC },
  ],
  [
    "whole instances follow a hole",
    "b",
    version(5, { "b[0]": "0", "b[1]": "hole", "b[2]": "2" }).replace("hole", "\0\0\0\0"),
    {},
  ],
  ["the start is zeroed", "abc", "\0".repeat(200) + ABC.slice(200), { "terraform.tfstate.backup": AB }],
  ["nothing is left before the cut", "ab", cutAt(AB, '"resources": ['), {}],
  ["the state was deleted", "ab", undefined, { "terraform.tfstate.backup": AB }],
])("--fix asks when %s", async (_, declared, state, others) => {
  const folder = scratch({
    "main.tf": dataResources(...declared),
    ...(state && { "terraform.tfstate": state }),
    ...others,
  });
  const before = contentsOf(folder);
  const { exitCode, problems } = await check(folder, "--fix");
  expect([exitCode, problems[0].repairs.length > 0, contentsOf(folder)]).toEqual([1, true, before]);
});

test.each([
  ["replaced", cutAt(version(9, { a: "1", b: "new" }), '"new"'), { a: "1" }],
  ["renamed", cutAt(version(9, { a: "2", z: "9" }), '"name": "z"'), { a: "2" }],
])("salvage takes nothing from a backup that was %s since", async (_, state, expected) => {
  const folder = scratch({
    "main.tf": dataResources("a", "b"),
    "terraform.tfstate": state,
    "terraform.tfstate.backup": AB,
  });
  await check(folder, "--fix");
  expect(idsOf(read(folder, "terraform.tfstate"))).toEqual(idsOf(version(1, expected)));
});
