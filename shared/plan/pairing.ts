// Pairs what plans would destroy with what they would create, by how their attributes agree.
import type { Arrival, Pairing } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import { getOrCreate } from "../memo.ts";
import { addressOf } from "../state/target.ts";
import { plural } from "../words.ts";
import type { PlannedChange } from "./read-plan.ts";

interface Candidate {
  state: StateId;
  change: PlannedChange;
  /** By path. Empty values are left out, since providers write those in several ways. */
  leaves: Map<string, string>;
  /** A creation's attributes that the code sets or leaves unset, as opposed to those not yet known. */
  settled: Set<string>;
}

const MOST_CANDIDATES = 30;

function addLeaves(value: unknown, path: string, leaves: Map<string, string>): void {
  if (typeof value === "object")
    for (const [name, inner] of Object.entries(value ?? {})) addLeaves(inner, path ? `${path}.${name}` : name, leaves);
  else if (value !== "" && value !== false) leaves.set(path, JSON.stringify(value));
}

function candidateOf(state: StateId, change: PlannedChange): Candidate {
  const values = (change.action === "create" ? change.values.after : change.values.before) ?? {};
  const leaves = new Map<string, string>();
  addLeaves(values, "", leaves);
  const settled = Object.entries(values).filter(([, value]) => typeof value !== "object" || value === null);
  return { state, change, leaves, settled: new Set(settled.map(([name]) => name)) };
}

/** The paths by which a creation is compared. Creations from the same code share them. */
const pathsOf = ({ leaves, settled }: Candidate): string[] => [...new Set([...leaves.keys(), ...settled])].sort();

const valuesAt = ({ leaves }: Candidate, paths: readonly string[]): string =>
  JSON.stringify(paths.map((path) => leaves.get(path)));

const named = (paths: readonly string[]): string => paths.slice(0, 4).join(", ") + (paths.length > 4 ? "…" : "");

/** Names attributes and never their values, which may be secret. */
function arrivalOf(destroyed: Candidate, created: Candidate): Arrival & { distance: number } {
  const differing = pathsOf(created).filter((path) => created.leaves.get(path) !== destroyed.leaves.get(path));
  const agreeing = [...created.leaves.keys()].filter((path) => !differing.includes(path));
  const agreement =
    agreeing.length > 0
      ? `${plural(agreeing.length, "attribute agrees", "attributes agree")}: ${named(agreeing)}`
      : "same type, with no attributes to compare";
  return {
    state: created.state,
    address: created.change.address,
    reason: differing.length > 0 ? `differs in ${named(differing)}` : agreement,
    distance: differing.length,
  };
}

interface Shape {
  paths: string[];
  filled: string[];
  byValues: Map<string, Candidate[]>;
}

/** Each shape is filed under its rarest filled path, which a match must have too. Map keys can make every shape unique. */
function shapesByPath(created: readonly Candidate[]): Map<string | undefined, Shape[]> {
  const shapes = new Map<string, Shape>();
  for (const creation of created) {
    const [paths, filled] = [pathsOf(creation), [...creation.leaves.keys()]];
    const { byValues } = getOrCreate(shapes, JSON.stringify([paths, filled]), () => ({
      paths,
      filled,
      byValues: new Map(),
    }));
    getOrCreate(byValues, valuesAt(creation, paths), () => []).push(creation);
  }
  const uses = new Map<string, number>();
  for (const { filled } of shapes.values()) for (const path of filled) uses.set(path, (uses.get(path) ?? 0) + 1);
  const filed = new Map<string | undefined, Shape[]>();
  for (const shape of shapes.values()) {
    const [rarest] = shape.filled.toSorted((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0));
    getOrCreate(filed, rarest, () => []).push(shape);
  }
  return filed;
}

function pairWithinType(destroyed: readonly Candidate[], created: readonly Candidate[]): Pairing[] {
  const shapes = shapesByPath(created);
  const claims = new Map<Candidate[], number>();
  const matches = destroyed.map((old) => {
    const groups = [undefined, ...old.leaves.keys()]
      .flatMap((path) => shapes.get(path) ?? [])
      .flatMap(({ paths, byValues }) => [byValues.get(valuesAt(old, paths)) ?? []])
      .filter(({ length }) => length > 0);
    for (const group of groups) claims.set(group, (claims.get(group) ?? 0) + 1);
    return groups;
  });
  const certain = matches.map(([group, other]) =>
    group?.length === 1 && !other && claims.get(group) === 1 ? group[0] : undefined,
  );
  const taken = new Set(certain);
  const unclaimed = created.filter((creation) => !taken.has(creation));
  const byLeaf = new Map<string, Candidate[]>();
  for (const creation of unclaimed)
    for (const leaf of creation.leaves) getOrCreate(byLeaf, leaf.join(), () => []).push(creation);
  // Those that share its most unusual values come first.
  const nearTo = ({ leaves }: Candidate): Candidate[] =>
    [...[...leaves].map((leaf) => byLeaf.get(leaf.join()) ?? []).sort((a, b) => a.length - b.length), unclaimed]
      .flatMap((group) => group.slice(0, MOST_CANDIDATES))
      .slice(0, MOST_CANDIDATES);

  return destroyed.map((old, at): Pairing => {
    const match = certain[at];
    const equals = (matches[at] ?? []).flatMap((group) => group.slice(0, MOST_CANDIDATES));
    const offered = [...new Set([...equals, ...nearTo(old)])];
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
      getOrCreate(byType, change.target.type, () => ({ destroy: [], create: [] }))[change.action].push(
        candidateOf(state, change),
      );
    }
  }
  return [...byType.values()].flatMap(({ destroy, create }) => pairWithinType(destroy, create));
}
