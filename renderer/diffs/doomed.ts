import type { DiffItem } from "../../shared/api/review.ts";

/** A replacement destroys its object too. */
export const isDoomed = ({ kind }: DiffItem): boolean => kind === "destroy" || kind === "replace";

export const countDoomed = (items: readonly DiffItem[]): number => items.filter(isDoomed).length;

/** What cannot be undone must not lie below a screenful of creations. */
export const doomedFirst = (items: readonly DiffItem[]): DiffItem[] =>
  items.toSorted((a, b) => Number(isDoomed(b)) - Number(isDoomed(a)));
