import { ChevronDown, ChevronRight, CircleCheck, FileWarning, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import { formatCount } from "../../shared/words.ts";
import { openPaths } from "../app/open.ts";
import { runCommand } from "../commands/actions.tsx";
import { Button, Empty, failureText, IconButton, Loading, Pill } from "../ui/controls.tsx";
import { Address, Brief } from "../ui/long-text.tsx";
import { type ListRow, PickList } from "../ui/pick-list.tsx";
import { reporting } from "../ui/toasts.tsx";
import { EntryDetail } from "./entry-detail.tsx";
import { closeComparison, useCompare } from "./store.ts";
import "./compare.css";

function Status({ entry, titles }: { entry: EntryView } & Pick<Comparison, "titles">) {
  const { undecided, needsDecision, result, tag, hasSuggestion } = entry;
  if (undecided) return <Pill tone={hasSuggestion ? "warn" : "bad"}>{hasSuggestion ? `${tag}?` : tag}</Pill>;
  const kept = result === "local" || result === "remote" ? (titles?.[result] ?? result) : result;
  return needsDecision ? <Pill tone="good">✓ {result === "blend" ? "suggested" : kept}</Pill> : <Pill>{tag}</Pill>;
}

function Identical({ comparison: { identical, identicalAddresses } }: { comparison: Comparison }) {
  const [isOpen, setOpen] = useState(false);
  if (identical === 0) return null;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const unlisted = identical - identicalAddresses.length;
  return (
    <div className="identical stack">
      <button type="button" className="line dim" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Chevron />
        {formatCount(identical)} identical
      </button>
      {isOpen && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it
        <ul className="scroll dim" aria-label="Identical" tabIndex={0}>
          {identicalAddresses.map((address) => (
            <li key={address}>
              <Address text={address} />
            </li>
          ))}
          {unlisted > 0 && <li>and {formatCount(unlisted)} more</li>}
        </ul>
      )}
    </div>
  );
}

function rowsOf({ entries, titles }: Comparison): ListRow[] {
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
                <Address className="fill" text={entry.address} />
                <Status entry={entry} titles={titles} />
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
  ];
}

function Entries({ comparison }: { comparison: Comparison }) {
  const picked = useCompare((store) => store.picked);
  const rows = useMemo(() => rowsOf(comparison), [comparison]);
  const entry = comparison.entries.find(({ id }) => id === picked.at(-1));
  return (
    <div className="two-columns differences fill">
      <div className="stack">
        <PickList
          label="Differences"
          rows={rows}
          picked={picked}
          onPick={(ids) => useCompare.setState({ picked: ids })}
          multiple
          autoFocus
        />
        <Identical comparison={comparison} />
      </div>
      {entry ? (
        <EntryDetail comparison={comparison} entry={entry} count={picked.length} />
      ) : (
        <Empty text="Select a difference." />
      )}
    </div>
  );
}

function openToRepair(path: string): Promise<unknown> {
  closeComparison();
  return openPaths([path]);
}

export function CompareScreen() {
  const comparison = useCompare((store) => store.comparison);
  const failure = useCompare((store) => store.failure);
  const local = useCompare((store) => store.local);
  if (failure) {
    return (
      <Empty icon={FileWarning} title="These cannot be compared" text={failureText(failure)}>
        {failure.code === "unreadable" && local?.kind === "file" && (
          <Button onClick={() => reporting(() => openToRepair(local.path))}>Open that file to repair it</Button>
        )}
        <Button onClick={closeComparison}>Back</Button>
      </Empty>
    );
  }
  if (!comparison)
    return (
      <Loading text="Comparing">
        <Button onClick={closeComparison}>Cancel</Button>
      </Loading>
    );
  const { headline, advice, ancestor, entries, names } = comparison;
  return (
    <>
      <header className="heading line" style={{ alignItems: "start" }}>
        <div className="fill">
          <h2 className="prose">
            <Brief text={headline} longest={60} />
          </h2>
          <p className="dim prose">
            <Brief text={advice} longest={60} />
          </p>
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
                onClick={() => runCommand("changeAncestor")}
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
