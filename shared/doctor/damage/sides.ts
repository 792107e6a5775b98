// Takes a file in which two versions are mixed apart again.
import { fromBinary } from "../../json/binary.ts";
import { skipSpace } from "../../json/scanner.ts";
import { decode } from "../../json/text.ts";
import { isContainer, type JsonNode, treeAt } from "../../json/tree.ts";

export interface Texts {
  first: string;
  second: string;
  base?: string;
  firstName: string;
  secondName: string;
}

const REPEATS = { firstName: "the first version", secondName: "the second version" };

/** Git's conflict markers, with the base too where every hunk has one. */
export function splitMarkers(text: string): Texts | undefined {
  // Longer markers belong to a conflict inside the base, as after a criss-cross merge.
  const size = /^<{7,}/m.exec(text)?.[0].length;
  if (!size) return undefined;
  const markerLine = new RegExp(`^([<|=>])\\1{${size - 1}}(?: (.*))?\\s*$`);
  const parts = { first: [] as string[], base: [] as string[], second: [] as string[] };
  const names: Record<string, string> = {};
  let inside: keyof typeof parts | undefined;
  let [hunks, bases] = [0, 0];
  // The file may be cut off in the middle of a marker.
  for (const line of text.replace(/\n[<|=>]+\0*$/, "\n").split(/(?<=\n)/)) {
    const [, marker, name = ""] = markerLine.exec(line) ?? [];
    if (!marker) {
      for (const part of inside ? [parts[inside]] : Object.values(parts)) part.push(line);
      continue;
    }
    inside = ({ "<": "first", "|": "base", "=": "second" } as const)[marker as "<"];
    names[marker] ||= decode(fromBinary(name)).replace(/\p{C}/gu, "").trim().slice(0, 60);
    if (marker === "<") hunks++;
    if (marker === "|") bases++;
  }
  const [firstName, secondName] = names["<"] === names[">"] ? [] : [names["<"], names[">"]];
  return {
    first: parts.first.join(""),
    second: parts.second.join(""),
    base: bases === hunks ? parts.base.join("") : undefined,
    firstName: firstName || "this branch",
    secondName: secondName || "the other branch",
  };
}

/** Valid JSON with repeated keys, once with the first of each and once with the last. */
export function splitRepeatedKeys(text: string): Texts {
  const bytes = fromBinary(text);
  const root = treeAt(bytes, skipSpace(bytes, 0));
  const keeping = (which: "first" | "last"): string => {
    const cuts: [number, number][] = [];
    const visit = (node: JsonNode): void => {
      const kept = new Map(
        (which === "last" ? node.children : node.children.toReversed()).map((child) => [child.name, child]),
      );
      let hasKept = false;
      for (const [at, child] of node.children.entries()) {
        const from = node.children[at - 1]?.end ?? node.start + 1;
        const isKept = kept.get(child.name) === child;
        if (!isKept) cuts.push([from, child.end]);
        // The first member to stay must lose the comma before it.
        else if (!hasKept && at > 0) cuts.push([from, text.indexOf(",", from) + 1]);
        hasKept ||= isKept;
        if (isKept && isContainer(child)) visit(child);
      }
    };
    visit(root);
    return [...cuts, [text.length]].map(([from], at) => text.slice(cuts[at - 1]?.[1] ?? 0, from)).join("");
  };
  return { first: keeping("first"), second: keeping("last"), ...REPEATS };
}

const shapeOf = (line = ""): string => /^\s*("[^"]*":)?/.exec(line)?.[0] ?? "";

/**
 * Conflict markers that someone deleted, keeping both sides. Each hunk starts where a key repeats at one indentation,
 * and its second half ends on a line like the one that ends its first.
 */
export function splitStripped(text: string): Texts | undefined {
  const lines = text.split(/(?<=\n)/);
  const only = { first: new Set<number>(), second: new Set<number>() };
  const open: Map<string, number>[] = [];
  for (let at = 0; at < lines.length; at++) {
    const shape = shapeOf(lines[at]);
    const depth = shape.search(/\S|$/);
    open.length = Math.min(open.length, depth + 1);
    open[depth] ??= new Map();
    const earlier = shape.endsWith(":") ? open[depth].get(shape) : undefined;
    if (earlier === undefined) {
      open[depth].set(shape, at);
      continue;
    }
    const hunk = lines.slice(earlier, at).map(shapeOf);
    let [end, alike] = [at, hunk.filter((other) => other === hunk.at(-1)).length];
    for (; end < lines.length && alike > 0; end++) if (shapeOf(lines[end]) === hunk.at(-1)) alike--;
    if (alike > 0) return undefined;
    for (let line = earlier; line < end; line++) only[line < at ? "first" : "second"].add(line);
    at = end - 1;
  }
  if (only.first.size === 0) return undefined;
  const without = (side: Set<number>): string => lines.filter((_, at) => !side.has(at)).join("");
  return { first: without(only.second), second: without(only.first), ...REPEATS };
}
