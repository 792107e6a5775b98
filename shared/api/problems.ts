import type { Problem, Repair } from "../doctor/problem.ts";
import type { Version } from "./requests.ts";

export interface ProblemView extends Omit<Problem, "repairs"> {
  repairs: { label: string; kind: Repair["kind"]; local?: Version; path?: string }[];
}
