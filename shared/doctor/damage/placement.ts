// Gives the whole instances beyond a break their addresses. The gap before one may have taken its resource's header.
import { fromBinary } from "../../json/binary.ts";
import { decode } from "../../json/text.ts";
import { treeAt } from "../../json/tree.ts";
import { memoByObject } from "../../memo.ts";
import { formatKey, formatResource, type InstanceKey } from "../../state/address.ts";
import type { StateObject } from "../../state/content.ts";
import type { Content, Instance, Resource } from "../../state/document.ts";
import { stringAttribute } from "../../state/instance.ts";
import { compareInFile, compareInstances, keyKind } from "../../state/order.ts";
import { objectSuffix } from "../../state/target.ts";
import type { Piece } from "./beyond.ts";

/** Without an instance, the start of the resource. */
interface Place {
  resource: Resource;
  instance?: Instance;
}

export interface Gap {
  after?: Place;
  before?: Place;
  /** The object that it starts in, as far as that can be told. */
  address?: string;
  id?: string;
}

export interface Placement {
  objects: StateObject[];
  gaps: Gap[];
  /** Those of the objects whose resource is only likely. */
  guessed: StateObject[];
  /** Whole instances of no known resource. */
  unplaced: number;
}

/** `"mode":"data","type":"a","name":"b","instances":[` cannot vanish whole into fewer bytes. */
const SHORTEST_HEADER = 32;

const mayHideHeader = (gap: string): boolean =>
  gap.lastIndexOf("\0") - gap.indexOf("\0") >= SHORTEST_HEADER || showsHeader(gap);

const showsHeader = (gap: string): boolean => /"mode":\s*"(managed|data)"|"instances":\s*\[\s*(\{|\0|$)/.test(gap);

const attributeNames = ({ source, attributesAt }: Instance): string =>
  attributesAt === -1
    ? ""
    : treeAt(source.bytes, attributesAt)
        .children.map(({ name }) => name)
        .join();

const canFollow = ({ instance: last }: Place, next: Instance): boolean =>
  !last || (keyKind(last.key) === keyKind(next.key) && compareInstances(last, next) < 0);

const keyAndId = (instance: Instance): string => `${objectSuffix(instance)} ${stringAttribute(instance, "id")}`;

const byKeyAndId = memoByObject(({ resources }: Content): Map<string, StateObject[]> => {
  const index = new Map<string, StateObject[]>();
  for (const resource of resources)
    for (const instance of resource.instances)
      if (stringAttribute(instance, "id"))
        index.getOrInsertComputed(keyAndId(instance), () => []).push({ resource, instance });
  return index;
});

/** The one resource that held any of these very objects. Types can share an ID, but not their attributes too. */
function ownerIn(backup: Content, run: readonly Instance[]): Resource | undefined {
  const owners = new Set(
    run.flatMap((instance) =>
      (byKeyAndId(backup).get(keyAndId(instance)) ?? [])
        .filter((old) => attributeNames(old.instance) === attributeNames(instance))
        .map(({ resource }) => resource),
    ),
  );
  return owners.size === 1 ? [...owners][0] : undefined;
}

function field(text: string, name: string): InstanceKey {
  const [, json] = new RegExp(`"${name}":\\s*("(?:[^"\\\\\\0-\\x1f]|\\\\["\\\\])*"|\\d+(?=[\\s,]))`).exec(text) ?? [];
  return json && JSON.parse(decode(fromBinary(json)));
}

function gapAfter(after: Place | undefined, gap: string): Gap {
  const [text = ""] = gap.split("\0", 1);
  const id = /"id":\s*"([^"\\]*)"/.exec(text)?.[1];
  if (/\{\s*"(module|mode|instances)":/.test(text.slice(0, 80))) {
    const [module = "", mode, type, name] = ["module", "mode", "type", "name"].map((key) =>
      field(text, key)?.toString(),
    );
    const isNamed = type && name && (mode === "managed" || mode === "data");
    return { after, address: isNamed ? formatResource({ module, mode, type, name }) : undefined };
  }
  const key = field(text, "index_key");
  const isInInstance = key !== undefined || /^[\s,]*\{\s*"(status|schema_version)/.test(text);
  return { after, id, address: after && isInInstance ? after.resource.address + formatKey(key) : undefined };
}

const compareTo = ({ resource, instance }: StateObject, place: Place): number =>
  compareInFile(resource, place.resource) || (place.instance ? compareInstances(instance, place.instance) : 1);

export const liesIn = ({ after, before }: Gap, object: StateObject): boolean =>
  (!after || compareTo(object, after) > 0) && (!before || compareTo(object, before) < 0);

const endOf = (resource: Resource): Place => ({ resource, instance: resource.instances.at(-1) });

function runAt(pieces: readonly Piece[], start: number): Instance[] {
  const run: Instance[] = [];
  for (let piece = pieces[start]; piece?.kind === "instance"; piece = pieces[start + run.length])
    run.push(piece.instance);
  return run;
}

/** With `guess`, instances that continue the keys and attributes of the resource before their gap are taken as its own. */
export function placePieces(
  document: Content,
  pieces: readonly Piece[],
  backup: Content | undefined,
  guess: boolean,
): Placement {
  const placement: Placement = { objects: [], gaps: [], guessed: [], unplaced: 0 };
  const lastResource = document.resources.at(-1);
  let last = lastResource && endOf(lastResource);
  /** Whether the text has certainly stayed within `last`'s resource. */
  let [isInside, mayBeInside] = [true, true];
  let open: Gap[] = [];
  const keep = (resource: Resource, instances: readonly Instance[], from: Instance | undefined): void => {
    for (const gap of open) gap.before = { resource, instance: from };
    for (const instance of instances) placement.objects.push({ resource, instance });
    [last, open, isInside, mayBeInside] = [{ resource, instance: instances.at(-1) }, [], true, true];
  };

  for (const [at, piece] of pieces.entries()) {
    if (piece.kind === "resource") keep(piece.resource, piece.resource.instances, undefined);
    else if (piece.kind === "gap") {
      const gap = open.length > 0 ? { after: last } : gapAfter(last, piece.text);
      open.push(gap);
      placement.gaps.push(gap);
      isInside &&= !mayHideHeader(piece.text);
      mayBeInside &&= !showsHeader(piece.text);
    } else if (pieces[at - 1]?.kind !== "instance") {
      const run = runAt(pieces, at);
      const continued = last && canFollow(last, piece.instance) ? last : undefined;
      const known = (isInside ? continued?.resource : undefined) ?? (backup && ownerIn(backup, run));
      const isAlike = !continued?.instance || attributeNames(continued.instance) === attributeNames(piece.instance);
      const owner = known ?? (guess && mayBeInside && isAlike ? continued?.resource : undefined);
      if (owner) keep(owner, run, piece.instance);
      else [placement.unplaced, isInside] = [placement.unplaced + run.length, false];
      if (owner && !known) for (const instance of run) placement.guessed.push({ resource: owner, instance });
    }
  }
  return placement;
}
