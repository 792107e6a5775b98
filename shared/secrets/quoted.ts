// A CLI quotes a value without its name, so in its output even what only a name gives away must be known by value.
import { leavesOf } from "../json/tree.ts";
import { memoByObject } from "../memo.ts";
import type { Content } from "../state/document.ts";
import { copiesInAny, type IsCopy } from "./copies.ts";
import { guardInstance, guardOutput } from "./find.ts";

/** Shorter values match by chance. */
const SHORTEST = 6;
const noCopies: IsCopy = () => false;

const secretsIn = memoByObject(({ resources, outputs }: Content): string[] => {
  const found = new Set<string>();
  const add = ({ secrets }: ReturnType<typeof guardInstance>): void => {
    for (const { text } of [...secrets].flatMap(leavesOf)) if (text.length >= SHORTEST) found.add(text);
  };
  for (const { instances } of resources) for (const instance of instances) add(guardInstance(instance, noCopies));
  for (const [name, output] of outputs) add(guardOutput(name, output, noCopies));
  return [...found];
});

/** Reads every instance, and so is for errors only. */
export const quotesSecretOf =
  (contents: readonly Content[]): IsCopy =>
  (text) =>
    copiesInAny(contents)(text) ||
    contents.some((content) => secretsIn(content).some((secret) => text.includes(secret)));
