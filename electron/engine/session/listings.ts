import { randomUUID } from "node:crypto";
import { fail } from "../../../shared/failure.ts";
import type { IsCopy } from "../../../shared/secrets/copies.ts";
import { type Difference, pairOf } from "../../../shared/view/differences.ts";
import type { Session } from "./session.ts";

/** Each holds on to whole documents. The window shows at most a review, two histories and one resource's life. */
const KEPT = 4;

/** Lets the window ask for one difference at a time. */
export function addListing({ listings }: Session, differences: readonly Difference[], isCopy: IsCopy): string {
  const id = randomUUID();
  listings.set(id, (item) => pairOf(differences[item] ?? fail("bad-request", "There is no such difference."), isCopy));
  for (const old of [...listings.keys()].slice(0, -KEPT)) listings.delete(old);
  return id;
}
