// A changeset's final result as `moved`, `import` and `removed` blocks.
import lt from "semver/functions/lt.js";
import type { Exported } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import { describeChange } from "../changes/describe.ts";
import type { Located } from "../changes/draft.ts";
import type { Effect } from "../changes/outcome.ts";
import { textOf } from "../json/slice.ts";
import { hclString } from "../quoting.ts";
import { addressOfObject } from "../reconcile/tracks.ts";
import { visibleId } from "../secrets/find.ts";
import { isWithinModule, withoutKeys } from "../state/address.ts";
import { importDoubts } from "./import-doubts.ts";
import { type ExportedState, type ExportInput, fileName, isSpellable } from "./input.ts";
import { noRemarks, type Remarks, withRemarks } from "./remarks.ts";

/** The first version of each CLI to have each block. */
const SINCE = {
  moved: { terraform: "1.1.0", tofu: "1.6.0" },
  import: { terraform: "1.5.0", tofu: "1.6.0" },
  removed: { terraform: "1.7.0", tofu: "1.10.0" },
};

const movedBlock = (from: string, to: string): string => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;

type Move = Extract<Effect, { kind: "changed" | "moved" }>;

/** What happens to one state. */
interface Part {
  moves: Move[];
  imports: string[];
  leaving: Located[];
}

/** As few blocks as say the same: a module or a resource where all of it moved alike. */
function movedPairs({ changes, stateOf }: ExportInput, state: StateId, moves: readonly Move[]): [string, string][] {
  const destinations = new Map(moves.map(({ before, after }) => [addressOfObject(before), addressOfObject(after)]));
  const { resources } = stateOf(state).base;
  const pairs: [string, string][] = [];
  const takeWhole = (from: string, to: string, members: readonly Located["resource"][]): void => {
    const addresses = members.flatMap((resource) =>
      resource.instances.map((instance) => addressOfObject({ resource, instance })),
    );
    if (
      addresses.length === 0 ||
      addresses.some((address) => destinations.get(address) !== to + address.slice(from.length))
    )
      return;
    for (const address of addresses) destinations.delete(address);
    pairs.push([from, to]);
  };
  for (const change of changes) {
    if (change.kind !== "move" || change.state !== state || change.target.scope !== "module") continue;
    const { module } = change.target;
    takeWhole(
      module,
      change.to.module,
      resources.filter((resource) => isWithinModule(resource.module, module)),
    );
  }
  for (const [resource, to] of new Map(moves.map(({ before, after }) => [before.resource, after.resource.address])))
    takeWhole(resource.address, to, [resource]);
  return [...pairs, ...[...destinations].filter(([from]) => !/ \(deposed \w+\)$/.test(from))];
}

function importBlock(
  { isCopy }: ExportInput,
  after: Located,
  typedId: string | undefined,
  { leftOut, caveats, notes }: Remarks,
): string[] {
  const address = addressOfObject(after);
  const id = typedId ?? visibleId(after.instance, isCopy);
  if (!isSpellable(address)) {
    leftOut.add(`${address}, which no import block can name. Its old state would stop tracking it.`);
    return [];
  }
  const doubts = typedId === undefined ? importDoubts(after, id) : [];
  for (const doubt of doubts) caveats.add(`${withoutKeys(after.resource.address)}: ${doubt}.`);
  if (typedId === undefined)
    notes.add("An import keeps only what the provider can read back. Read the plan before applying it.");
  if (after.instance.tainted) caveats.add(`${address} is tainted, and an import does not carry that.`);
  const mark = doubts.length > 0 ? ` # CHECK: ${doubts.join("; ")}` : "";
  return [`import {\n  to = ${address}\n  id = ${hclString(id ?? "")}${mark}\n}\n`];
}

/** A `removed` block covers all instances of a resource, and without `destroy = false` it destroys them. */
function removedBlocks(
  { stateOf }: ExportInput,
  state: StateId,
  leaving: readonly Located[],
  { leftOut }: Remarks,
): string[] {
  const staying = new Map<string, number>();
  for (const { address, instances } of stateOf(state).base.resources)
    staying.set(withoutKeys(address), (staying.get(withoutKeys(address)) ?? 0) + instances.length);
  const names = leaving.map(({ resource }) => withoutKeys(resource.address));
  for (const name of names) staying.set(name, (staying.get(name) ?? 0) - 1);
  return [...new Set(names)].flatMap((name) => {
    if (staying.get(name) === 0 && isSpellable(name))
      return [`removed {\n  from = ${name}\n\n  lifecycle {\n    destroy = false\n  }\n}\n`];
    leftOut.add(
      `taking only some instances of ${name} out of ${stateOf(state).label}. Use \`state rm\` for them before changing its code, or a run destroys them.`,
    );
    return [];
  });
}

/** Terraform follows chains of moved blocks and moves nothing onto an occupied address, so none can be reused. */
function movedBlocks(input: ExportInput, state: StateId, { moves, leaving }: Part, { leftOut }: Remarks): string[] {
  const pairs = movedPairs(input, state, moves);
  const taken = new Set(pairs.map(([, to]) => to));
  const vacated = new Set([
    ...pairs.map(([from]) => from),
    ...leaving.flatMap((object) => [object.resource.module, object.resource.address, addressOfObject(object)]),
  ]);
  return pairs.flatMap(([from, to]) => {
    if (isSpellable(from) && isSpellable(to) && !taken.has(from) && !vacated.has(to)) return [movedBlock(from, to)];
    leftOut.add(
      `moving ${from} to ${to}. Blocks cannot reuse an address in one step, or name an invalid one. Move it in the state before changing its code, or a run destroys it.`,
    );
    return [];
  });
}

const sharesCode = (a: ExportedState, b: ExportedState): boolean =>
  a.root !== undefined && a.root.folder === b.root?.folder;

export function exportBlocks(input: ExportInput): Exported {
  const { changes, plan, stateOf } = input;
  const remarks = noRemarks();
  const { leftOut, caveats, notes } = remarks;
  const typedIds = new Map<string, string>();
  for (const change of changes) {
    if (change.kind === "put" && change.importId !== undefined) typedIds.set(change.json ?? "", change.importId);
    else if (change.kind !== "move" && change.kind !== "forget") leftOut.add(describeChange(change));
  }
  const typedIdOf = ({ instance }: Located): string | undefined => typedIds.get(textOf(instance));

  const byState = new Map<StateId, Part>();
  const partOf = (state: StateId) =>
    byState.getOrInsertComputed(state, () => ({ moves: [], imports: [], leaving: [] }));
  for (const effect of plan.effects) {
    const { kind, before, after } = effect;
    // A run reads data sources afresh, wherever the code has them.
    if (kind === "changed" || (before ?? after).resource.mode === "data") continue;
    if (kind === "moved" && before.state === after.state) partOf(before.state).moves.push(effect);
    else if (before && after && sharesCode(stateOf(before.state), stateOf(after.state)))
      leftOut.add(
        `moving ${withoutKeys(before.resource.address)} to ${stateOf(after.state).label}, which runs the same code`,
      );
    else {
      if (after && (before || typedIdOf(after) !== undefined))
        partOf(after.state).imports.push(...importBlock(input, after, before ? undefined : typedIdOf(after), remarks));
      if (before) partOf(before.state).leaving.push(before);
    }
  }

  // One file for a root, since a run that saw only some of its blocks would destroy the objects of the others.
  const rank = ({ imports, leaving }: Part): number => (imports.length === 0 ? 2 : leaving.length > 0 ? 1 : 0);
  const files: Exported["files"] = [];
  const writtenByRoot = new Map<string, Set<string>>();
  for (const [state, part] of [...byState].sort(([, a], [, b]) => rank(a) - rank(b))) {
    const { label, root } = stateOf(state);
    // Changes repeated in another workspace come to the same blocks, and the code takes each once.
    const written = writtenByRoot.getOrInsertComputed(root?.folder ?? state, () => new Set());
    const blocks = [
      ...movedBlocks(input, state, part, remarks),
      ...part.imports,
      ...removedBlocks(input, state, part.leaving, remarks),
    ].filter((text) => !written.has(text));
    for (const text of blocks) written.add(text);
    if (blocks.length === 0) continue;
    for (const [block, since] of Object.entries(SINCE)) {
      if (!blocks.some((text) => text.startsWith(block))) continue;
      if (!root?.cli) notes.add(`${block} blocks need Terraform ${since.terraform} or OpenTofu ${since.tofu}.`);
      else if (lt(root.cli.number, since[root.cli.kind]))
        caveats.add(`${label} uses ${root.cli.name}, and ${block} blocks need ${since[root.cli.kind]}.`);
    }
    if (root && (root.workspace !== "default" || root.backendConfig))
      caveats.add("Blocks are code, so they act in every workspace and target of their root, where IDs differ.");
    files.push({
      name: `${files.length + 1}-${fileName(label)}.tf`,
      about: `Put all of this in the code of ${label}, move the resource blocks to match, and apply.`,
      text: blocks.join("\n"),
    });
  }
  if (files.length > 1)
    notes.add(
      "Apply every file, in order: an object is untracked if its source lets go before its destination imports it.",
    );
  return withRemarks(files, remarks);
}
