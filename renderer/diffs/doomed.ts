import type { DiffItem } from "../../shared/api/review.ts";

/** A replacement destroys its object too. */
export const countDoomed = (items: readonly DiffItem[]): number =>
  items.filter(({ kind }) => kind === "destroy" || kind === "replace").length;
