import { memoByText } from "../memo.ts";
import { type Layout, ONE_LINE, respace, sameLayout } from "./layout.ts";
import { matchingLength } from "./match.ts";
import { decode, encode } from "./text.ts";

export interface Source {
  bytes: Uint8Array;
  layout: Layout;
}

/** A stretch of some source's bytes. Documents are read as slices and written as lists of them. */
export interface Slice {
  source: Source;
  start: number;
  end: number;
}

export const bytesOf = ({ source, start, end }: Slice): Uint8Array => source.bytes.subarray(start, end);

export const textOf = ({ source, start, end }: Slice): string => decode(source.bytes, start, end);

export const sliceOfBytes = (bytes: Uint8Array, layout: Layout): Slice => ({
  source: { bytes, layout },
  start: 0,
  end: bytes.length,
});

export const literal = memoByText((text): Slice => sliceOfBytes(encode(text), ONE_LINE));

/** JSON text of any spacing, laid out for a place `depth` levels down. */
export const laidOut = (json: string, layout: Layout, depth: number): Slice =>
  sliceOfBytes(respace(encode(json), layout, depth), layout);

/** A value that keeps its depth but may change files. */
export const inLayout = (slice: Slice, layout: Layout, depth: number): Slice =>
  sameLayout(slice.source.layout, layout) ? slice : sliceOfBytes(respace(bytesOf(slice), layout, depth), layout);

const lengthOf = (slices: readonly Slice[]): number => slices.reduce((total, { start, end }) => total + end - start, 0);

export function concat(slices: readonly Slice[]): Uint8Array {
  const bytes = new Uint8Array(lengthOf(slices));
  let at = 0;
  for (const slice of slices) {
    bytes.set(bytesOf(slice), at);
    at += slice.end - slice.start;
  }
  return bytes;
}

/** Appends, joining neighbours, so that an untouched stretch of a file stays one slice. */
export function append(slices: Slice[], next: Slice): void {
  const last = slices.at(-1);
  if (last?.source === next.source && last.end === next.start) {
    slices[slices.length - 1] = { source: last.source, start: last.start, end: next.end };
  } else if (next.end > next.start) slices.push(next);
}

const SMALL = 256;

/** Copies each run of small slices into one, since every slice costs a step in writing, hashing and compressing. */
export function gatherSmall(slices: readonly Slice[]): Slice[] {
  const gathered: Slice[] = [];
  const run: Slice[] = [];
  const endRun = (): void => {
    if (run.length > 0) gathered.push(run.length > 1 ? sliceOfBytes(concat(run), ONE_LINE) : (run[0] as Slice));
    run.length = 0;
  };
  for (const slice of slices) {
    if (slice.end - slice.start >= SMALL) endRun();
    (slice.end - slice.start < SMALL ? run : gathered).push(slice);
  }
  endRun();
  return gathered;
}

/** Whether the bytes of `slice` stand in `source` at `start`. */
export function repeatsAt(slice: Slice, source: Source, start: number): boolean {
  const length = slice.end - slice.start;
  return matchingLength(slice.source.bytes, slice.start, length, source.bytes, start) === length;
}

export const sameBytes = (a: Slice, b: Slice): boolean =>
  a.end - a.start === b.end - b.start && repeatsAt(a, b.source, b.start);
