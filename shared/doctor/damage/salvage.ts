// Keeps every complete instance of a state that breaks off. It closes brackets, and invents nothing.

import { FailureError } from "../../failure.ts";
import { fromBinary } from "../../json/binary.ts";
import { ONE_LINE } from "../../json/layout.ts";
import type { Resource } from "../../state/document.ts";
import { readResource } from "../../state/read-resource.ts";
import { STRING } from "./wrapping.ts";

export interface Salvage {
  /** Valid JSON, if what came before the break was. */
  text: string;
  /** The part of the input that it covers. */
  length: number;
  /** Which list the break is in, or has passed. */
  reached: "header" | "outputs" | "resources" | "end";
}

/** `text` must end at the break. */
export function closeAtLastWhole(text: string): Salvage {
  const stack: string[] = [];
  let [section, lastString] = ["", ""];
  let reached: Salvage["reached"] = "header";
  let best = { length: text.indexOf("{") + 1, closers: "}" };
  for (const { 0: token, index } of text.matchAll(new RegExp(`${STRING.source}|["{}[\\],]`, "g"))) {
    if (token === '"') break;
    if (token.length > 1) lastString = token;
    else if (token === "," && stack.length === 1) best = { length: index, closers: "}" };
    else if (token === "{" || token === "[") {
      if (stack.push(token === "{" ? "}" : "]") === 2) section = lastString.slice(1, -1);
      if (stack.length === 2 && (section === "outputs" || section === "resources")) reached = section;
      if (stack.length === 4 && lastString !== '"instances"' && section === "resources") section = "other";
    } else if (token !== ",") {
      stack.pop();
      const isWhole = stack.length <= 2 || (stack.length === 4 && section === "resources");
      if (isWhole) best = { length: index + 1, closers: stack.toReversed().join("") };
      if (stack.length === 1 && section === "resources") reached = "end";
      if (stack.length === 3 && section === "other") section = "resources";
    }
  }
  return { text: text.slice(0, best.length) + best.closers, length: best.length, reached };
}

export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FailureError) return undefined;
    throw error;
  }
}

/** Whole resources that lie beyond a break, as after a block of NULs. */
export function resourcesIn(text: string): Resource[] {
  const source = { bytes: fromBinary(text), layout: ONE_LINE };
  const found: Resource[] = [];
  const start = /\{\s*"(module|mode)":/g;
  for (let match = start.exec(text); match; match = start.exec(text)) {
    const { index } = match;
    const resource = attempt(() => readResource(source, index));
    if (!resource?.stored.instanceList || !resource.type) continue;
    found.push(resource);
    start.lastIndex = resource.stored.end;
  }
  return found;
}
