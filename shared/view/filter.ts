// The tree's filter: words of the address, `type:`, `module:`, `provider:` and `is:`. All must hold.
import { formatKey } from "../state/address.ts";
import type { Instance, Resource } from "../state/document.ts";
import type { StateTree } from "./tree.ts";

/** Those of a resource's instances that pass. */
export type Filter = (resource: Resource) => readonly Instance[];

type Term = (resource: Resource, instances: readonly Instance[]) => readonly Instance[];

const NONE: readonly Instance[] = [];

const whole =
  (holds: (resource: Resource) => boolean): Term =>
  (resource, instances) =>
    holds(resource) ? instances : NONE;

function flagTerm(flag: string, { marks, code }: StateTree): Term {
  if (flag === "data" || flag === "managed") return whole(({ mode }) => mode === flag);
  if (flag === "tainted") return (_, instances) => instances.filter(({ tainted }) => tainted);
  if (flag === "deposed") return (_, instances) => instances.filter(({ deposed }) => deposed);
  if (flag === "staged")
    return ({ address }, instances) => instances.filter((instance) => marks.get(address)?.has(instance));
  if (flag === "state-only") return whole(({ address }) => code.get(address) === "only in state");
  if (flag === "code-only") return whole(({ address }) => code.has(address) && code.get(address) !== "only in state");
  return whole(() => flag === "");
}

export function textTerm(word: string): Term {
  // Only a word with a bracket can run on from a name into its key.
  const maySpan = word.includes("[");
  return (resource, instances) => {
    const address = resource.address.toLowerCase();
    if (address.includes(word)) return instances;
    const passes = ({ key }: Instance): boolean =>
      key !== undefined && ((maySpan ? address : "") + formatKey(key).toLowerCase()).includes(word);
    return instances.some(passes) ? instances.filter(passes) : NONE;
  };
}

function parseTerm(word: string, tree: StateTree): Term {
  const [, field, value = ""] = /^(type|module|provider|is):(.*)$/.exec(word) ?? [];
  if (field === "is") return flagTerm(value, tree);
  if (field === undefined) return textTerm(word);
  return whole((resource) => resource[field as "type" | "module" | "provider"].toLowerCase().includes(value));
}

export function parseFilter(text: string, tree: StateTree): Filter | undefined {
  const words = text.toLowerCase().match(/\S+/g);
  const terms = words?.map((word) => parseTerm(word, tree));
  return terms && ((resource) => terms.reduce((passed, term) => term(resource, passed), resource.instances));
}
