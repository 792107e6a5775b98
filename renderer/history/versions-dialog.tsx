import { useMemo, useState } from "react";
import type { TimelineEntry } from "../../shared/api/compare.ts";
import type { StateView } from "../../shared/api/overview.ts";
import { fail } from "../../shared/failure.ts";
import { formatCount } from "../../shared/words.ts";
import { ItemDiff, itemRow } from "../diffs/diff-item.tsx";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { Button, Empty, Loading, SelectField } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar, showDialog } from "../ui/dialog.tsx";
import { PickList } from "../ui/pick-list.tsx";
import { reporting } from "../ui/toasts.tsx";
import { restore } from "./actions.ts";
import { useVersionNames } from "./version-names.ts";

export function VersionsDialog({
  state,
  entries,
  ...initial
}: {
  state: StateView;
  entries: TimelineEntry[];
  from: number;
  to: number;
}) {
  const [ends, setEnds] = useState(initial);
  const [from, to] = [entries[ends.from], entries[ends.to]] as [TimelineEntry, TimelineEntry];
  const request = { state: state.id, from: from.version, to: to.version };
  const { value: listing, failure, pending } = useQuery("diffVersions", request);
  const [filter, setFilter] = useState("");
  const items = useMemo(() => {
    const word = filter.trim().toLowerCase();
    return listing?.items.filter(({ address }) => address.toLowerCase().includes(word)) ?? [];
  }, [listing, filter]);
  const rows = useMemo(() => items.map((item) => itemRow(item.address, item)), [items]);
  const [chosen, setChosen] = useState<string[]>();
  const picked = chosen ?? items.slice(0, 1).map(({ address }) => address);
  const item = items.find(({ address }) => address === picked.at(-1));

  // Whoever misses a resource knows its name, but seldom the version in which it went.
  const [isSeeking, setSeeking] = useState(false);
  const hasEarlier = ends.from < entries.length - 1;
  if (isSeeking && !pending) {
    if (listing && items.length === 0 && hasEarlier) setEnds({ ...ends, from: ends.from + 1 });
    else setSeeking(false);
  }

  const names = useVersionNames(entries, [ends.from, ends.to]);
  const field = (end: "from" | "to", label: string) => (
    <SelectField
      label={label}
      value={String(ends[end])}
      options={names.map((name, at) => [String(at), name])}
      onChange={(at) => {
        setEnds({ ...ends, [end]: Number(at) });
        setChosen(undefined);
      }}
    />
  );
  const restoring = (addresses?: string[]) => () =>
    reporting(() => restore(state, from.version, addresses).then(closeDialog));
  return (
    <Dialog title={`History of ${state.label}`} shape="wide">
      <div className="halves">
        {field("from", "From")}
        {field("to", "To")}
      </div>
      {failure && !pending ? (
        <Empty text={failure.message} />
      ) : !listing || isSeeking ? (
        <Loading text={isSeeking ? "Looking in earlier versions" : "Comparing"} />
      ) : listing.items.length === 0 ? (
        <Empty title="No differences" text="These two versions have the same content." />
      ) : (
        <div className="two-columns fill">
          <div className="stack">
            <div className="pane-filter">
              <input
                className="input"
                aria-label="Filter the differences"
                placeholder="Filter by address"
                value={filter}
                onChange={({ target }) => {
                  setFilter(target.value);
                  setChosen(undefined);
                }}
              />
            </div>
            <PickList label="Differences" rows={rows} picked={picked} onPick={setChosen} multiple autoFocus />
          </div>
          {item ? (
            <ItemDiff listing={listing.id} item={item} sides={["From", "To"]} />
          ) : (
            items.length === 0 && (
              <Empty text="No difference between these two versions has such an address.">
                {hasEarlier && <Button onClick={() => setSeeking(true)}>Look in earlier versions</Button>}
              </Empty>
            )
          )}
        </div>
      )}
      <DialogBar hint="A restore puts things back as in “From”, removing what was added since. It is staged for review.">
        <Button onClick={closeDialog}>Close</Button>
        <Button disabled={ends.from === 0} onClick={restoring()}>
          Restore everything
        </Button>
        <Button look="primary" disabled={ends.from === 0 || picked.length === 0} onClick={restoring(picked)}>
          Restore {formatCount(picked.length)} selected
        </Button>
      </DialogBar>
    </Dialog>
  );
}

export async function openRestore(state: StateView): Promise<void> {
  const { entries } = await engine.timeline({ state: state.id });
  if (entries.length < 2) fail("not-found", `No earlier version of ${state.label} is kept.`);
  showDialog(<VersionsDialog state={state} entries={entries} from={1} to={0} />);
}
