import type { LockHolder } from "./failure.ts";

export const MASK = "••••••••";

/** `toLocaleString` would load its locale data before the first rows could be shown. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export const listed = (addresses: readonly string[]): string =>
  addresses.slice(0, 4).join(", ") + (addresses.length > 4 ? ` and ${plural(addresses.length - 4, "other")}` : "");

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
] as const;

export function ago(time: number, now = Date.now()): string {
  const seconds = (now - time) / 1000;
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return length && seconds >= 5 ? `${Math.floor(seconds / length)} ${unit} ago` : "just now";
}

export const operationName = (operation: string): string =>
  operation.replace(/^OperationType(.*)/, (_, name) => name.toLowerCase());

export function describeLock({ who, operation, created, id }: LockHolder): string {
  const since = Date.parse(created ?? "");
  const details = [
    operation && operationName(operation),
    Number.isNaN(since) ? undefined : `taken ${ago(since)}`,
    id && `lock ${id}`,
  ];
  const known = details.filter(Boolean).join(", ");
  return `${who ? `Held by ${who}` : "The holder left no name"}${known ? ` (${known})` : ""}.`;
}
