// A changeset's final result as `moved`, `import` and `removed` blocks.
import type { Exported } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import { describeChange } from "../changes/describe.ts";
import type { Located } from "../changes/draft.ts";
import type { Effect } from "../changes/outcome.ts";
import { textOf } from "../json/slice.ts";
import { getOrCreate } from "../memo.ts";
import { hclString } from "../quoting.ts";
import { addressOfObject } from "../reconcile/tracks.ts";
import { visibleId } from "../secrets/find.ts";
import { isWithinModule, withoutKeys } from "../state/address.ts";
import { type ExportInput, fileName, isSpellable } from "./input.ts";

/** Types that are imported by their `id`. Many others want a name, or several values joined. */
const IMPORTED_BY_ID =
  /^(terraform_data|random_uuid|aws_(instance|vpc|subnet|security_group|route_table|internet_gateway|nat_gateway|eip|ebs_volume|s3_bucket|iam_(role|user|group|policy)|kms_key|lb|lb_target_group|sqs_queue|sns_topic|route53_zone|dynamodb_table|cloudwatch_log_group|ecr_repository))$/;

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
  caveats: Set<string>,
): string[] {
  const address = addressOfObject(after);
  const id = typedId ?? visibleId(after.instance, isCopy);
  if (!isSpellable(address)) {
    caveats.add(`Left out: ${address}, which no import block can name. Its old state would stop tracking it.`);
    return [];
  }
  const isCertain = typedId !== undefined || (id && IMPORTED_BY_ID.test(after.resource.type));
  if (!isCertain)
    caveats.add(
      "Import IDs marked CHECK are the object's id, but its provider may want another form, or have no import at all.",
    );
  caveats.add(
    "An import drops what only the state knows, such as keepers and triggers. Read the plan: it may replace the object.",
  );
  if (after.instance.tainted) caveats.add(`${address} is tainted, and an import does not carry that.`);
  return [
    `import {\n  to = ${address}\n  id = ${hclString(id ?? "")}${isCertain ? "" : ` # CHECK: ${id ? "may not be the import ID" : "its ID is absent or secret"}`}\n}\n`,
  ];
}

/** A `removed` block covers all instances of a resource, and without `destroy = false` it destroys them. */
function removedBlocks(
  { stateOf }: ExportInput,
  state: StateId,
  leaving: readonly Located[],
  caveats: Set<string>,
): string[] {
  const staying = new Map<string, number>();
  for (const { address, instances } of stateOf(state).base.resources)
    staying.set(withoutKeys(address), (staying.get(withoutKeys(address)) ?? 0) + instances.length);
  const names = leaving.map(({ resource }) => withoutKeys(resource.address));
  for (const name of names) staying.set(name, (staying.get(name) ?? 0) - 1);
  return [...new Set(names)].flatMap((name) => {
    if (staying.get(name) === 0 && isSpellable(name))
      return [`removed {\n  from = ${name}\n\n  lifecycle {\n    destroy = false\n  }\n}\n`];
    caveats.add(
      `Left out: taking only some instances of ${name} out of ${stateOf(state).label}. Use \`state rm\` for them before changing its code, or a run destroys them.`,
    );
    return [];
  });
}

/** Terraform follows chains of moved blocks and moves nothing onto an occupied address, so none can be reused. */
function movedBlocks(input: ExportInput, state: StateId, { moves, leaving }: Part, caveats: Set<string>): string[] {
  const pairs = movedPairs(input, state, moves);
  const taken = new Set(pairs.map(([, to]) => to));
  const vacated = new Set([
    ...pairs.map(([from]) => from),
    ...leaving.flatMap((object) => [object.resource.module, object.resource.address, addressOfObject(object)]),
  ]);
  return pairs.flatMap(([from, to]) => {
    if (isSpellable(from) && isSpellable(to) && !taken.has(from) && !vacated.has(to)) return [movedBlock(from, to)];
    caveats.add(
      `Left out: moving ${from} to ${to}. Blocks cannot reuse an address in one step, or name an invalid one. Move it in the state before changing its code, or a run destroys it.`,
    );
    return [];
  });
}

export function exportBlocks(input: ExportInput): Exported {
  const { changes, plan, stateOf } = input;
  const caveats = new Set<string>();
  const typedIds = new Map<string, string>();
  for (const change of changes) {
    if (change.kind === "put" && change.importId !== undefined) typedIds.set(change.json ?? "", change.importId);
    else if (change.kind !== "move" && change.kind !== "forget")
      caveats.add(`Left out: ${describeChange(change)}, which no block can express.`);
  }
  const typedIdOf = ({ instance }: Located): string | undefined => typedIds.get(textOf(instance));

  const byState = new Map<StateId, Part>();
  const partOf = (state: StateId) => getOrCreate(byState, state, () => ({ moves: [], imports: [], leaving: [] }));
  for (const effect of plan.effects) {
    const { kind, before, after } = effect;
    // A run reads data sources afresh, wherever the code has them.
    if (kind === "changed" || (before ?? after).resource.mode === "data") continue;
    if (kind === "moved" && before.state === after.state) partOf(before.state).moves.push(effect);
    else {
      if (after && (before || typedIdOf(after) !== undefined))
        partOf(after.state).imports.push(...importBlock(input, after, before ? undefined : typedIdOf(after), caveats));
      if (before) partOf(before.state).leaving.push(before);
    }
  }

  // One file for a root, since a run that saw only some of its blocks would destroy the objects of the others.
  const rank = ({ imports, leaving }: Part): number => (imports.length === 0 ? 2 : leaving.length > 0 ? 1 : 0);
  const files: Exported["files"] = [];
  for (const [state, part] of [...byState].sort(([, a], [, b]) => rank(a) - rank(b))) {
    const { label, root } = stateOf(state);
    const blocks = [
      ...movedBlocks(input, state, part, caveats),
      ...part.imports,
      ...removedBlocks(input, state, part.leaving, caveats),
    ];
    if (blocks.length === 0) continue;
    if (root && root.workspace !== "default")
      caveats.add("Blocks are code, so they act in every workspace of their root, where IDs differ.");
    files.push({
      name: `${files.length + 1}-${fileName(label)}.tf`,
      about: `Put all of this in the code of ${label}, and apply.`,
      text: blocks.join("\n"),
    });
  }
  if (files.length > 1)
    caveats.add(
      "Apply every file, in order: an object is untracked if its source lets go before its destination imports it.",
    );
  if (files.length > 0) caveats.add("moved needs Terraform 1.1, import 1.5, and removed 1.7 (OpenTofu 1.10).");
  return { files, caveats: [...caveats] };
}
