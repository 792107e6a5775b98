// Keeps text from a state or a user as text, wherever it is written into code.
import { formatKey } from "./state/address.ts";

export const hclString = (text: string): string => formatKey(text).slice(1, -1);

export const shellWord = (text: string): string =>
  /^[\w./=:@][\w./=:@-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** For a comment, which a line break would end. */
export const oneLine = (text: string): string => text.replace(/\p{C}|\p{Zl}|\p{Zp}/gu, " ");
