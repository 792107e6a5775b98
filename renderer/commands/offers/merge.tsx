import type { Comparison, EntryView } from "../../../shared/api/compare.ts";
import { AncestorDialog } from "../../compare/ancestor-dialog.tsx";
import { KeepBothDialog } from "../../compare/keep-both-dialog.tsx";
import { closeComparison, decide, pickNextUndecided, refreshComparison, useCompare } from "../../compare/store.ts";
import { EditDialog } from "../../editor/edit-dialog.tsx";
import { Diff } from "../../editor/lazy.tsx";
import { engine } from "../../engine/connection.ts";
import { openReview } from "../../review/review-dialog.tsx";
import { Button } from "../../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar, showDialog } from "../../ui/dialog.tsx";
import { toast } from "../../ui/toasts.tsx";
import type { Offer, Offers } from "./offer.ts";

interface Picked {
  comparison: Comparison;
  /** The one in focus, of `count`. */
  entry: EntryView;
  count: number;
}

const onComparison =
  (run: (comparison: Comparison) => unknown, applies: (comparison: Comparison) => unknown = Boolean): Offer =>
  () => {
    const { comparison } = useCompare.getState();
    return comparison && Boolean(applies(comparison)) && (() => run(comparison));
  };

const onEntry =
  (run: (picked: Picked) => unknown, applies: (picked: Picked) => unknown = Boolean): Offer =>
  () => {
    const { comparison, picked: ids } = useCompare.getState();
    const entry = comparison?.entries.find(({ id }) => id === ids.at(-1));
    const picked = comparison && entry && { comparison, entry, count: ids.length };
    return picked && Boolean(applies(picked)) && (() => run(picked));
  };

async function editResult({ id, address, result, has }: EntryView): Promise<void> {
  const from = has.local && (result === "local" || !has.remote) ? "local" : "remote";
  const text = await engine.entryJson({ entry: id, from });
  showDialog(
    <EditDialog
      title={`Edit the result for ${address}`}
      action="Use this"
      text={text}
      onSubmit={(json) => decide({ choice: "edited", from, json })}
    />,
  );
}

async function showWhole({ names }: Comparison): Promise<void> {
  const pair = await engine.wholeDiff();
  showDialog(
    <Dialog title="Both states in full" shape="wide">
      <div className="halves dim">
        <span className="clip">{names.local}</span>
        <span className="clip">{names.remote}</span>
      </div>
      <Diff {...pair} />
      <DialogBar>
        <Button onClick={closeDialog}>Close</Button>
      </DialogBar>
    </Dialog>,
  );
}

async function archive(): Promise<void> {
  const said = await engine.archiveLocal();
  closeComparison();
  toast(said);
}

/** Against the local side, then the remote one, then not at all. */
const turnAncestor = (): void =>
  useCompare.setState(({ ancestorAgainst: side }) => ({
    ancestorAgainst: side === "local" ? "remote" : side ? undefined : "local",
  }));

export const MERGE_OFFERS: Offers<"Merge"> = {
  keepLocal: onEntry(() => decide({ choice: "local" })),
  keepRemote: onEntry(() => decide({ choice: "remote" })),
  keepBoth: onEntry(
    ({ comparison, entry }) =>
      entry.spareAddress
        ? showDialog(<KeepBothDialog comparison={comparison} entry={entry} />)
        : decide({ choice: "both" }),
    ({ entry: { kind }, count }) => count === 1 && (kind === "two-objects" || kind === "two-addresses"),
  ),
  confirmSuggestion: onEntry(
    () => decide({ choice: "suggested" }),
    ({ comparison, entry, count }) =>
      count > 1 ? comparison.ancestor?.proven === false : entry.hasSuggestion && entry.undecided,
  ),
  editResult: onEntry(
    ({ entry }) => editResult(entry),
    ({ count }) => count === 1,
  ),
  nextConflict: onComparison(pickNextUndecided, ({ entries }) => entries.some(({ undecided }) => undecided)),
  showAncestor: onEntry(turnAncestor, ({ entry }) => entry.has.ancestor),
  changeAncestor: onComparison(
    (comparison) => showDialog(<AncestorDialog comparison={comparison} />),
    ({ entries }) => entries.length,
  ),
  showWhole: onComparison(showWhole, ({ canShowWhole }) => canShowWhole),
  compareAgain: onComparison(refreshComparison),
  push: onComparison(
    () => openReview({ kind: "push" }),
    ({ verdict, canPush }) => canPush && verdict.newer === "local",
  ),
  pull: onComparison(
    () => openReview({ kind: "pull" }),
    ({ canPull }) => canPull,
  ),
  forcePush: onComparison(
    () => openReview({ kind: "force-push" }),
    ({ entries, canPush }) => canPush && entries.length > 0,
  ),
  archiveLocal: onComparison(archive, ({ canArchive }) => canArchive),
  closeComparison: () => useCompare.getState().state !== undefined && closeComparison,
};
