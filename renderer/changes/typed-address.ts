// What the user means by the text in a "New address" field.
import { parseAddress } from "../../shared/state/address.ts";

/** Where an address has its last name, without any key. */
export function nameSpan(address: string): [start: number, end: number] | undefined {
  const name = /[^.[\]"]+(?=(\[(\d+|".*")\])?$)/.exec(address);
  return name ? [name.index, name.index + name[0].length] : undefined;
}

function asModule(text: string): string | undefined {
  try {
    const { type, module } = parseAddress(text);
    return (type === undefined && module) || undefined;
  } catch {
    // The engine words what is wrong with it.
    return undefined;
  }
}

/** A module's address, typed in place of a resource's address or of its name, which the field selects at first. */
export function moduleTyped(original: string, text: string): string | undefined {
  const [start, end] = nameSpan(original) ?? [0, original.length];
  const [before, after] = [original.slice(0, start), original.slice(end)];
  const isOverName = text.startsWith(before) && text.endsWith(after);
  return asModule(text) ?? (isOverName ? asModule(text.slice(start, text.length - after.length)) : undefined);
}
