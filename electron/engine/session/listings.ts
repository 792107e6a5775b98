import { randomUUID } from "node:crypto";
import { fail } from "../../../shared/failure.ts";
import type { IsCopy } from "../../../shared/secrets/copies.ts";
import { type Difference, pairOf } from "../../../shared/view/differences.ts";
import type { Session } from "./session.ts";

/** Each holds on to whole documents. The window shows at most a review, two histories and one resource's life. */
const KEPT = 4;

/** Lets the window ask for one difference at a time. A run's plan is kept for as long as its `owner` has no newer one. */
export function addListing(
  { listings }: Session,
  differences: readonly Difference[],
  isCopy: IsCopy,
  owner?: string,
): string {
  const id = randomUUID();
  const pair = (item: number) =>
    pairOf(differences[item] ?? fail("bad-request", "There is no such difference."), isCopy);
  listings.set(id, { owner, pair });
  const rivals = [...listings].filter(([, listing]) => listing.owner === owner);
  for (const [old] of rivals.slice(0, owner ? -1 : -KEPT)) listings.delete(old);
  return id;
}
