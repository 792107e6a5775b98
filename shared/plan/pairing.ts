// Pairs what plans would destroy with what they would create, by how their attributes agree.
import type { Arrival, Pairing } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import type { InstanceKey } from "../state/address.ts";
import { addressOf } from "../state/target.ts";
import { plural } from "../words.ts";
import type { PlannedChange } from "./read-plan.ts";

interface Candidate {
  state: StateId;
  change: PlannedChange;
  /** By path. Empty values are left out, since providers write those in several ways. */
  leaves: Map<string, string>;
  /** Whether the code decides the value at a path, if only by leaving it out. */
  isKnown(path: string): boolean;
  /** The same for creations that nothing tells apart. */
  signature: string;
}

const MOST_CANDIDATES = 30;

function addLeaves(value: unknown, path: string, leaves: Map<string, string>): void {
  if (typeof value === "object")
    for (const [name, inner] of Object.entries(value ?? {})) addLeaves(inner, path ? `${path}.${name}` : name, leaves);
  else if (value !== "" && value !== false) leaves.set(path, JSON.stringify(value));
}

function candidateOf(state: StateId, change: PlannedChange): Candidate {
  const values = (change.action === "create" ? change.values.after : change.values.before) ?? {};
  const [leaves, unknown] = [new Map<string, string>(), new Map<string, string>()];
  addLeaves(values, "", leaves);
  addLeaves(change.values.after_unknown ?? {}, "", unknown);
  const isKnown = (path: string): boolean => {
    for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1))
      if (unknown.has(path.slice(0, end))) return false;
    return true;
  };
  return { state, change, leaves, isKnown, signature: JSON.stringify([[...leaves], [...unknown.keys()]]) };
}

/** What only the destroyed object has counts too, such as a map key that the code has dropped. */
const differingPaths = (destroyed: Candidate, created: Candidate): string[] =>
  [...new Set([...created.leaves.keys(), ...destroyed.leaves.keys()])]
    .filter((path) => created.leaves.get(path) !== destroyed.leaves.get(path) && created.isKnown(path))
    // Older providers store a number that is left unset as 0.
    .filter((path) => created.leaves.has(path) || destroyed.leaves.get(path) !== "0")
    .sort();

const leafNames = ({ leaves }: Candidate): string[] => [...leaves].map((leaf) => leaf.join());

const named = (paths: readonly string[]): string => paths.slice(0, 4).join(", ") + (paths.length > 4 ? "…" : "");

/** Names attributes and never their values, which may be secret. */
function arrivalOf(destroyed: Candidate, created: Candidate): Arrival & { distance: number } {
  const differing = differingPaths(destroyed, created);
  const agreeing = [...created.leaves.keys()].filter((path) => !differing.includes(path));
  const agreement =
    agreeing.length > 0
      ? `${plural(agreeing.length, "attribute agrees", "attributes agree")}: ${named(agreeing)}`
      : "same type, with no attributes to compare";
  return {
    state: created.state,
    address: created.change.address,
    reason: differing.length > 0 ? `differs in ${named(differing)}` : agreement,
    agrees: differing.length === 0,
    distance: differing.length,
  };
}

/** Creations that nothing tells apart. */
type Equals = [Candidate, ...Candidate[]];

/** Each group is filed under its rarest value, which a match must have too. That spares comparing all with all. */
function groupsByLeaf(created: readonly Candidate[]): Map<string | undefined, Equals[]> {
  const groups = new Map<string, Candidate[]>();
  for (const creation of created) groups.getOrInsertComputed(creation.signature, () => []).push(creation);
  const uses = new Map<string, number>();
  for (const leaf of created.flatMap(leafNames)) uses.set(leaf, (uses.get(leaf) ?? 0) + 1);
  const filed = new Map<string | undefined, Equals[]>();
  for (const group of groups.values() as Iterable<Equals>) {
    const [rarest] = leafNames(group[0]).sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
    filed.getOrInsertComputed(rarest, () => []).push(group);
  }
  return filed;
}

/** Finds the creations that agree with an object. */
function matcherOf(created: readonly Candidate[]): (old: Candidate) => Equals[] {
  const filed = groupsByLeaf(created);
  return (old) =>
    [undefined, ...leafNames(old)]
      .flatMap((leaf) => filed.get(leaf) ?? [])
      .filter(([creation]) => differingPaths(old, creation).length === 0);
}

/** An address that several have is nobody's. */
function byOwnAddress(candidates: readonly Candidate[]): Map<string, Candidate | undefined> {
  const found = new Map<string, Candidate | undefined>();
  for (const one of candidates) found.set(one.change.address, found.has(one.change.address) ? undefined : one);
  return found;
}

/**
 * Code that goes to another root mostly keeps its addresses. What it takes from its neighbours is unknown until they are
 * created, so attributes alone would leave it agreeing with everything of its type.
 */
function namesakesOf(destroyed: readonly Candidate[], created: readonly Candidate[]): Map<Candidate, Candidate> {
  const namesakes = new Map<Candidate, Candidate>();
  const [arriving, matchesOf] = [byOwnAddress(created), matcherOf(created)];
  for (const [address, old] of byOwnAddress(destroyed)) {
    const namesake = arriving.get(address);
    if (!old || !namesake || differingPaths(old, namesake).length > 0) continue;
    if (matchesOf(old).every(([rival]) => rival.leaves.size <= namesake.leaves.size)) namesakes.set(old, namesake);
  }
  return namesakes;
}

function pairWithinType(destroyed: readonly Candidate[], created: readonly Candidate[]): Pairing[] {
  const namesakes = namesakesOf(destroyed, created);
  const spokenFor = new Set(namesakes.values());
  const matchesOf = matcherOf(created.filter((creation) => !spokenFor.has(creation)));
  const matches = destroyed.map((old) => (namesakes.has(old) ? [] : matchesOf(old)));
  const claims = new Map<Equals, number>();
  for (const group of matches.flat()) claims.set(group, (claims.get(group) ?? 0) + 1);
  const certain = destroyed.map((old, at) => {
    const [group, other] = matches[at] ?? [];
    return namesakes.get(old) ?? (group?.length === 1 && !other && claims.get(group) === 1 ? group[0] : undefined);
  });
  const taken = new Set(certain);
  const unclaimed = created.filter((creation) => !taken.has(creation));
  const byLeaf = new Map<string, Candidate[]>();
  for (const creation of unclaimed)
    for (const leaf of leafNames(creation)) byLeaf.getOrInsertComputed(leaf, () => []).push(creation);
  // Among more equals than can be offered, the one with its own key is the likeliest.
  const byKey = new Map<InstanceKey, Candidate[]>();
  for (const creation of unclaimed) byKey.getOrInsertComputed(creation.change.target.key, () => []).push(creation);
  const keyedLike = ({ change: { target } }: Candidate): Candidate[] =>
    target.key === undefined ? [] : (byKey.get(target.key) ?? []).slice(0, MOST_CANDIDATES);
  // Those that share its most unusual values come first.
  const nearTo = (old: Candidate): Candidate[] =>
    [
      ...leafNames(old)
        .map((leaf) => byLeaf.get(leaf) ?? [])
        .sort((a, b) => a.length - b.length),
      unclaimed,
    ]
      .flatMap((group) => group.slice(0, MOST_CANDIDATES))
      .slice(0, MOST_CANDIDATES);

  return destroyed.map((old, at): Pairing => {
    const match = certain[at];
    const equals = (matches[at] ?? []).flatMap((group) => group.slice(0, MOST_CANDIDATES));
    const offered = [...new Set([...(match ? [match] : []), ...keyedLike(old), ...equals, ...nearTo(old)])];
    const candidates = offered.map((creation) => arrivalOf(old, creation)).sort((a, b) => a.distance - b.distance);
    const { address, target } = old.change;
    return {
      state: old.state,
      address,
      target: { scope: "instance", ...addressOf(target), key: target.key },
      suggested: match && candidates[0],
      candidates,
    };
  });
}

export function pairPlans(plans: ReadonlyMap<StateId, readonly PlannedChange[]>): Pairing[] {
  const byType = new Map<string, { destroy: Candidate[]; create: Candidate[] }>();
  for (const [state, changes] of plans) {
    for (const change of changes) {
      if ((change.action !== "destroy" && change.action !== "create") || change.target.deposed) continue;
      byType
        .getOrInsertComputed(change.target.type, () => ({ destroy: [], create: [] }))
        [change.action].push(candidateOf(state, change));
    }
  }
  return [...byType.values()].flatMap(({ destroy, create }) => pairWithinType(destroy, create));
}
