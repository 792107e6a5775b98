import type { Labels } from "../reconcile/wording.ts";
import type { Comparison } from "./compare.ts";

/** A comparison as the engine sends it to the compare screen. */
export interface ComparisonScreen extends Comparison {
  /** Short names, such as git's, where the sides are two versions out of one file. */
  titles?: Labels;
  /** The first of those that `identical` counts. */
  identicalAddresses: string[];
}
