import { basename, dirname } from "node:path";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Holder } from "../../../shared/doctor/checks/twins.ts";
import type { Problem } from "../../../shared/doctor/problem.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import { resourcesByAddress } from "../../../shared/state/document.ts";
import type { Examination } from "./examine-state.ts";

export const holdersOf = (examined: readonly Pick<Examination, "state" | "document">[]): Holder[] =>
  examined.map(({ state: { store, label, site }, document }) => ({
    state: store.id,
    label,
    content: document,
    lineage: document.lineage,
    location: site && store.location,
  }));

/** A loose file beside a root's state that looks like a copy of it, and is not. Some teams keep environments so, hence only a note. */
export function* unrelatedNeighbours(
  examined: readonly Pick<Examination, "state" | "document">[],
): Generator<[StateId, Problem]> {
  for (const loose of examined.filter(({ state }) => !state.site)) {
    const path = loose.state.store.location;
    for (const { state, document } of examined.filter(({ state }) => state.site?.root.path === dirname(path))) {
      if (
        !areUnrelated(document, loose.document) ||
        !loose.document.resources.some(({ address }) => resourcesByAddress(document.resources).has(address))
      )
        continue;
      const detail =
        "It has some of the same addresses but another lineage, so state push refuses it, and -force would leave this state's objects untracked.";
      yield [
        state.store.id,
        {
          kind: "unrelated-lineage",
          severity: "note",
          title: `${basename(path)} is unrelated to this state`,
          detail,
          repairs: [{ kind: "compare", label: "Compare…", local: { kind: "file", path } }],
        },
      ];
    }
  }
}
