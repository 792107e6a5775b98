import { CircleCheck, FileWarning, X } from "lucide-react";
import { useMemo } from "react";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import { formatCount } from "../../shared/words.ts";
import { Button, Empty, failureText, IconButton, Loading, Pill } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { type ListRow, PickList } from "../ui/pick-list.tsx";
import { AncestorDialog } from "./ancestor-dialog.tsx";
import { EntryDetail } from "./entry-detail.tsx";
import { closeComparison, useCompare } from "./store.ts";

function Status({ entry: { undecided, needsDecision, result, tag, hasSuggestion } }: { entry: EntryView }) {
  if (undecided) return <Pill tone={hasSuggestion ? "warn" : "bad"}>{hasSuggestion ? `${tag}?` : tag}</Pill>;
  return needsDecision ? <Pill tone="good">✓ {result === "blend" ? "suggested" : result}</Pill> : <Pill>{tag}</Pill>;
}

function rowsOf({ entries, identical }: Comparison): ListRow[] {
  const heading = (text: string): ListRow => ({ render: () => <span className="dim">{text}</span> });
  const section = (title: string, members: EntryView[]): ListRow[] =>
    members.length === 0
      ? []
      : [
          heading(title),
          ...members.map((entry) => ({
            id: entry.id,
            render: () => (
              <>
                <span className="mono clip fill" title={entry.address}>
                  {entry.address}
                </span>
                <Status entry={entry} />
              </>
            ),
          })),
          heading(""),
        ];
  const isOpen = ({ needsDecision }: EntryView): boolean => needsDecision;
  return [
    ...section("Needs your decision", entries.filter(isOpen)),
    ...section(
      "Merged for you",
      entries.filter((entry) => !isOpen(entry)),
    ),
    heading(`${formatCount(identical)} identical`),
  ];
}

function Entries({ comparison }: { comparison: Comparison }) {
  const picked = useCompare((store) => store.picked);
  const rows = useMemo(() => rowsOf(comparison), [comparison]);
  const entry = comparison.entries.find(({ id }) => id === picked.at(-1));
  return (
    <div className="two-columns fill" style={{ gridTemplateColumns: "minmax(280px, 29%) minmax(0, 1fr)" }}>
      <PickList
        label="Differences"
        rows={rows}
        picked={picked}
        onPick={(ids) => useCompare.setState({ picked: ids })}
        multiple
        autoFocus
      />
      {entry ? (
        <EntryDetail comparison={comparison} entry={entry} count={picked.length} />
      ) : (
        <Empty text="Select a difference." />
      )}
    </div>
  );
}

export function CompareScreen() {
  const comparison = useCompare((store) => store.comparison);
  const failure = useCompare((store) => store.failure);
  if (failure) {
    return (
      <Empty icon={FileWarning} title="These cannot be compared" text={failureText(failure)}>
        <Button onClick={closeComparison}>Back</Button>
      </Empty>
    );
  }
  if (!comparison) return <Loading text="Comparing" />;
  const { headline, advice, ancestor, entries, names } = comparison;
  return (
    <>
      <header className="heading line" style={{ alignItems: "start" }}>
        <div className="fill">
          <h2>{headline}</h2>
          <p className="dim prose">{advice}</p>
          {entries.length > 0 && (
            <p className="line dim">
              <span className="clip">
                {ancestor
                  ? `Common ancestor${ancestor.proven ? "" : " (a guess)"}: ${ancestor.name}`
                  : "No common ancestor is known, so what only one side has is kept."}
              </span>
              <button
                type="button"
                className="pill"
                aria-label="Change the ancestor"
                onClick={() => showDialog(<AncestorDialog comparison={comparison} />)}
              >
                Change
              </button>
            </p>
          )}
        </div>
        <IconButton icon={X} label="Close comparison" onClick={closeComparison} />
      </header>
      {entries.length > 0 ? (
        <Entries comparison={comparison} />
      ) : (
        <Empty icon={CircleCheck} title="Nothing to merge" text={`${names.local}\n${names.remote}`} />
      )}
    </>
  );
}
