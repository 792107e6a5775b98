import { type ReactNode, useMemo, useState } from "react";
import type { DiffItem } from "../../shared/api/review.ts";
import { Empty, type Tone } from "../ui/controls.tsx";
import { type ListRow, PickList } from "../ui/pick-list.tsx";
import { ItemDiff, itemRow } from "./diff-item.tsx";

export interface Section {
  headings: ReactNode[];
  items: readonly DiffItem[];
  /** For all of its pills, in place of their kinds' own. */
  tone?: Tone;
}

/** Differences under headings, beside the diff of the one that is picked. */
export function DiffBrowser({
  label,
  listing,
  sections,
}: {
  label: string;
  listing: string;
  sections: readonly Section[];
}) {
  const rows = useMemo(
    () =>
      sections.flatMap(({ headings, items, tone }, section): ListRow[] => [
        ...(section > 0 ? [{ render: () => null }] : []),
        ...headings.map((heading) => ({ render: () => heading })),
        ...items.map((item, at) => itemRow(`${section} ${at}`, item, tone)),
      ]),
    [sections],
  );
  const [chosen, setChosen] = useState<string[]>();
  const picked = chosen ?? [rows.find(({ id }) => id)?.id ?? ""];
  const [section = -1, at = -1] = picked[0]?.split(" ").map(Number) ?? [];
  const item = sections[section]?.items[at];
  return (
    <div className="two-columns fill">
      <PickList label={label} rows={rows} picked={picked} onPick={setChosen} autoFocus />
      {item ? <ItemDiff listing={listing} item={item} /> : <Empty text="No instance or output is changed." />}
    </div>
  );
}
