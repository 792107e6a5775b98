// Prints figures as the tables of docs/performance.md.
import { formatCount } from "../../shared/words.ts";

export const row = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

export const table = (...headings: string[]): void =>
  console.log(`\n| ${headings.join(" | ")} |\n|${"---|".repeat(headings.length)}`);

export const ms = (time: number): string => `${formatCount(Math.round(time))} ms`;

export const megabytes = (bytes: number): string => `${formatCount(Math.round(bytes / 1e6))} MB`;

export const ratio = (a: number, b: number): string => `${(a / b).toFixed(1)}x`;

export const against = (theirs: number, ours: number): string => `${ratio(theirs, ours)} (${ms(ours)})`;
