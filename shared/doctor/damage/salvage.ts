// Keeps every complete instance of a state that breaks off. It closes brackets, and invents nothing.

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
  const [, newline = "", indent = ""] = /^\s*\{[ \t]*(\r?\n)([ \t]*)/.exec(text) ?? [];
  const closers = [...best.closers].map((closer, at, all) => newline + indent.repeat(all.length - 1 - at) + closer);
  return { text: text.slice(0, best.length) + closers.join("") + (newline || "\n"), length: best.length, reached };
}
