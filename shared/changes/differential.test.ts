// Our edits against the real CLIs' own, on seeded random states. Dependencies are left out: there we differ on purpose.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { finalOf, planOf } from "../../e2e/support/changes.ts";
import { CLIS, listed, tryCli } from "../../e2e/support/clis.ts";
import { read, scratch } from "../../e2e/support/scratch.ts";
import { at, PROVIDER, parse, print, stateText } from "../../e2e/support/states.ts";
import { formatResource, isWithinModule, parseAddress } from "../state/address.ts";
import { listAddresses } from "../state/listing.ts";
import { moveSource, removalTargets } from "./commands.ts";

const MODULES = ["", "", "", "module.m.", "module.m.module.n.", "module.k[1].", "module.k[10].", 'module.k["a b"].'];
const RESOURCES = ["t.a", "t.a", "t.b", "t.é", "u.a", "data.t.a"];
const KEYS = ["", "", "[0]", "[2]", "[10]", '["0"]', '["～"]', '["😀"]', '["a\\"<$${x}"]'];
const PROVIDERS = [PROVIDER, `${PROVIDER}.west`, 'module.m.provider["example.com/acme/thing"]'];

const pick = (list) => fc.constantFrom(...list);
const anyAddress = fc.tuple(pick(MODULES), pick(RESOURCES), pick(KEYS)).map((parts) => parts.join(""));
const anyState = fc
  .array(
    fc.tuple(
      anyAddress,
      pick(["", "", "", " (deposed 0000000a)"]),
      pick([undefined, undefined, "tainted"]),
      pick(PROVIDERS),
    ),
    { minLength: 4, maxLength: 14 },
  )
  .map((objects) => {
    const specs = objects.map(([address, deposed, status, resourceProvider], index) => [
      address + (address.includes("data.") ? "" : deposed),
      { status, resourceProvider, attributes: { id: `id${index}` } },
    ]);
    return stateText(Object.fromEntries(specs));
  });
const anyCommand = fc.record({
  verb: pick(["mv", "mv", "mv", "mv-out", "mv-out", "rm", "taint", "untaint", "replace-provider"]),
  source: fc.nat(),
  cut: pick(["instance", "instance", "resource", "module"]),
  module: pick([...MODULES, "module.new.", "module.new[0]."]),
  name: pick(["a", "b", "new"]),
  key: pick([...KEYS, "", "", ""]),
  otherType: pick([false, false, false, false, false, false, true]),
});

function interpret(document, { verb, source, cut, module, name, key, otherType }) {
  const addresses = listAddresses(document);
  const instance = addresses[source % addresses.length];
  const parts = parseAddress(instance);
  const isModule = cut === "module" && parts.module !== "";
  const from = isModule ? parts.module : cut === "instance" ? instance : formatResource(parts);
  const to = isModule
    ? module.slice(0, -1) || "module.z"
    : `${module}${parts.mode === "data" ? "data." : ""}${otherType ? "v" : parts.type}.${name}${key}`;
  const state = "a";
  const draft = { state, base: document, opened: new Map() };
  if (verb === "rm")
    return { args: ["state", "rm", from], change: { kind: "forget", state, target: removalTargets(draft, from)[0] } };
  if (verb.endsWith("taint"))
    return {
      args: [verb, instance],
      change: { kind: "taint", state, target: at(instance), tainted: verb === "taint" },
    };
  if (verb === "replace-provider") {
    const [old, replacement] = [
      source % 2 ? "example.com/acme/thing" : "registry.terraform.io/hashicorp/null",
      "example.org/other/null",
    ];
    return {
      args: ["state", verb, "-auto-approve", old, replacement],
      change: { kind: verb, state, from: old, to: replacement },
    };
  }
  // Terraform moves nested modules in a random order, so its result for overlapping ones is not repeatable.
  if (
    isModule &&
    verb === "mv" &&
    (isWithinModule(to, from) || isWithinModule(from, to)) &&
    addresses.some((address) => address.startsWith(`${from}.module.`))
  )
    return undefined;
  return {
    args: ["state", "mv", ...(verb === "mv" ? [] : ["-state=terraform.tfstate", "-state-out=b.tfstate"]), from, to],
    change: {
      kind: "move",
      state,
      toState: verb === "mv" ? "a" : "b",
      target: moveSource(draft, from),
      to: parseAddress(to),
    },
  };
}

const resourcesOf = (text) =>
  JSON.parse(text, (name, value) => (name === "identity_schema_version" ? undefined : value)).resources;

describe.each(CLIS)("%s", (cli) => {
  test.concurrent("mv, rm, taint, untaint and replace-provider give the same states, and are refused alike", async () => {
    const outcomes = new Set();
    await fc.assert(
      fc.asyncProperty(
        anyState,
        anyState,
        fc.array(anyCommand, { minLength: 4, maxLength: 4 }),
        async (a, b, commands) => {
          const folder = scratch({ "terraform.tfstate": a, "b.tfstate": b });
          const files = { a: "terraform.tfstate", b: "b.tfstate" };
          for (const command of commands) {
            const bases = { a: parse(read(folder, files.a)), b: parse(read(folder, files.b)) };
            const edit = bases.a.resources.length > 0 ? interpret(bases.a, command) : undefined;
            if (!edit) continue;
            const { failed, stderr } = await tryCli(cli, folder, ...edit.args);
            const plan = planOf(bases, [edit.change]);
            const said = `${edit.args.join(" ")}\n${stderr}\n${[...plan.troubles.values()][0]?.message}`;
            expect(plan.troubles.size > 0, said).toBe(failed);
            outcomes.add(`${command.verb} ${failed ? "refused" : "done"}`);
            for (const state of plan.documents.size > 0 ? plan.documents.keys() : ["a"]) {
              const ours = resourcesOf(print(finalOf(bases, plan, state)));
              const theirs = resourcesOf(read(folder, files[state]));
              // The CLI sorts the whole file whenever it writes; we leave what was not edited as it was.
              const sorted = (resources) =>
                resources.map((resource) => ({
                  ...resource,
                  instances: resource.instances.map((instance) => JSON.stringify(instance)).sort(),
                }));
              expect(sorted(ours), said).toEqual(sorted(theirs));
            }
          }
          expect(listAddresses(parse(read(folder, files.a)))).toEqual(await listed(cli, folder));
        },
      ),
      { numRuns: Number(process.env.STATECRAFT_RUNS ?? 45), endOnFailure: true },
    );
    for (const verb of ["mv", "mv-out", "taint", "untaint"])
      expect([...outcomes]).toEqual(expect.arrayContaining([`${verb} done`, `${verb} refused`]));
    expect([...outcomes]).toEqual(expect.arrayContaining(["rm done", "replace-provider done"]));
  });
});

test("OpenTofu's per-instance providers move as tofu moves them", async () => {
  const keyed = (key) => ({ provider: `${PROVIDER}.zone["${key}"]`, attributes: { id: key } });
  const text = stateText({
    't.a["x"]': keyed("x"),
    't.a["y"]': keyed("y"),
    "t.b[0]": { resourceProvider: `${PROVIDER}.other`, attributes: { id: "b" } },
  });
  const source = text.replace(`"provider": ${JSON.stringify(PROVIDER)},`, "");
  for (const [from, to] of [
    ['t.a["x"]', "t.c"],
    ['t.a["x"]', "t.b[1]"],
    ["t.b[0]", 't.a["z"]'],
  ]) {
    const folder = scratch({ "terraform.tfstate": source });
    expect(await tryCli("tofu", folder, "state", "mv", from, to)).toMatchObject({ failed: false });
    const bases = { a: parse(source) };
    const plan = planOf(bases, [{ kind: "move", state: "a", toState: "a", target: at(from), to: parseAddress(to) }]);
    expect(resourcesOf(print(finalOf(bases, plan, "a")))).toEqual(resourcesOf(read(folder, "terraform.tfstate")));
  }
});
