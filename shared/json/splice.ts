// Rebuilds one object or array from slices, keeping the source's own bytes between untouched neighbours.
import { memoByObject } from "../memo.ts";
import { type Layout, lineBreak } from "./layout.ts";
import { COMMA, SPACE, skipSpace, skipValue } from "./scanner.ts";
import { append, literal, type Slice } from "./slice.ts";
import { toJson } from "./text.ts";
import { walkMembers } from "./walk.ts";

/** `was` is where the entry stood in its source, edited or not. */
export interface Entry {
  content: readonly Slice[];
  was?: Slice;
}

function gapBetween(previous: Slice | undefined, next: Slice | undefined): Slice | undefined {
  if (!previous || previous.source !== next?.source) return undefined;
  const { bytes } = previous.source;
  const comma = skipSpace(bytes, previous.end);
  if (bytes[comma] !== COMMA || skipSpace(bytes, comma + 1) !== next.start) return undefined;
  return { source: previous.source, start: previous.end, end: next.start };
}

/** `was` is the container being rebuilt, if there was one. */
export function joinEntries(
  brackets: "{}" | "[]",
  entries: readonly Entry[],
  layout: Layout,
  depth: number,
  was?: Slice,
): Slice[] {
  if (entries.length === 0) return [literal(brackets)];
  const first = entries[0]?.was;
  const last = entries.at(-1)?.was;
  const keepsOpening =
    was && first?.source === was.source && skipSpace(was.source.bytes, was.start + 1) === first.start;
  const keepsClosing = was && last?.source === was.source && skipSpace(was.source.bytes, last.end) === was.end - 1;
  const separator = literal(`,${lineBreak(layout, depth + 1)}`);

  const slices = [keepsOpening ? { ...was, end: first.start } : literal(brackets[0] + lineBreak(layout, depth + 1))];
  entries.forEach((entry, index) => {
    if (index > 0) append(slices, gapBetween(entries[index - 1]?.was, entry.was) ?? separator);
    for (const slice of entry.content) append(slices, slice);
  });
  append(slices, keepsClosing ? { ...was, start: last.end } : literal(lineBreak(layout, depth) + brackets[1]));
  return slices;
}

/** New values by member name, already laid out; `undefined` removes the member. */
export type MemberEdits = ReadonlyMap<string, readonly Slice[] | undefined>;

type Member = Entry & { name: string };

const ranksIn = memoByObject((order: readonly string[]) => new Map(order.map((name, rank) => [name, rank])));

/** A new member goes after the last one that precedes it in `order`. `known` spares scanning a large value again. */
export function editMembers(
  object: Slice,
  edits: MemberEdits,
  order: readonly string[],
  depth: number,
  known?: Slice,
): Slice[] {
  const { source } = object;
  const members: Member[] = [];
  walkMembers(source.bytes, object.start, (name, valueAt, nameAt) => {
    const end = valueAt === known?.start ? known.end : skipValue(source.bytes, valueAt);
    const was = { source, start: nameAt, end };
    const value = edits.get(name);
    if (!edits.has(name)) members.push({ name, was, content: [was] });
    else if (value) members.push({ name, was, content: [{ ...was, end: valueAt }, ...value] });
    return end;
  });

  const rankOf = (name: string): number => ranksIn(order).get(name) ?? order.length;
  const present = new Set(members.map(({ name }) => name));
  const additions: Member[] = [];
  for (const [name, value] of edits)
    if (value && !present.has(name))
      additions.push({ name, content: [literal(toJson(name) + source.layout.colon), ...value] });
  additions.sort((a, b) => rankOf(a.name) - rankOf(b.name));

  const backwards: Member[] = [];
  for (const member of members.reverse()) {
    while (additions.length > 0 && rankOf((additions.at(-1) as Member).name) > rankOf(member.name))
      backwards.push(additions.pop() as Member);
    backwards.push(member);
  }
  return joinEntries("{}", additions.concat(backwards.reverse()), source.layout, depth, object);
}

function skipSpaceBack(bytes: Uint8Array, end: number): number {
  let at = end;
  while ((bytes[at - 1] as number) <= SPACE) at--;
  return at;
}

/** `editMembers` for one member that is known to stand at `valueAt`, after another, with no comma in its name. */
export function editMemberAt({ source, start, end }: Slice, valueAt: number, value?: readonly Slice[]): Slice[] {
  const { bytes } = source;
  const rest = { source, start: skipValue(bytes, valueAt), end };
  if (value) return [{ source, start, end: valueAt }, ...value, rest];
  return [{ source, start, end: skipSpaceBack(bytes, bytes.lastIndexOf(COMMA, valueAt)) }, rest];
}
