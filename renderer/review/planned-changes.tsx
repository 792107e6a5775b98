import { useMemo } from "react";
import type { Proof, StateProof } from "../../shared/api/plans.ts";
import type { DiffItem } from "../../shared/api/review.ts";
import { DiffBrowser, type Section } from "../diffs/diff-browser.tsx";
import { doomedFirst } from "../diffs/doomed.ts";

export const plannedCount = ({ states }: Proof): number =>
  states.flatMap(({ caused, intended, pending, outputs }) => [caused, intended, pending, outputs]).flat().length;

function sectionsOf({ states, unmoved }: Proof): Section[] {
  const suspects = new Set(unmoved);
  const isUnmoved = ({ item }: DiffItem): boolean => suspects.has(item);
  const groups: [title: string, itemsOf: (state: StateProof) => DiffItem[], tone?: "bad"][] = [
    ["caused by these changes", ({ caused }) => caused, "bad"],
    ["like a missing move", ({ pending }) => pending.filter(isUnmoved), "bad"],
    ["as you asked", ({ intended }) => intended],
    ["pending already", ({ pending }) => pending.filter((item) => !isUnmoved(item))],
    ["outputs only", ({ outputs }) => outputs],
  ];
  return groups.flatMap(([title, itemsOf, tone]) =>
    states
      .map((state) => ({
        tone,
        items: doomedFirst(itemsOf(state)),
        headings: [
          <span key="" className="clip">
            <strong>{state.label}</strong> <span className={tone ?? "dim"}>{title}</span>
          </span>,
        ],
      }))
      .filter(({ items }) => items.length > 0),
  );
}

export function PlannedChanges({ proof }: { proof: Proof }) {
  const sections = useMemo(() => sectionsOf(proof), [proof]);
  return <DiffBrowser key={proof.id} label="Planned changes" listing={proof.id} sections={sections} />;
}
