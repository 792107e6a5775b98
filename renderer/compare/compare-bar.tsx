import { Ellipsis } from "lucide-react";
import type { Comparison } from "../../shared/api/compare.ts";
import { plural } from "../../shared/words.ts";
import { Diff } from "../editor/lazy.tsx";
import { engine } from "../engine/connection.ts";
import { openReview } from "../review/review-dialog.tsx";
import { Button, IconButton, Pill } from "../ui/controls.tsx";
import { closeDialog, Dialog, showDialog } from "../ui/dialog.tsx";
import { type Action, showMenu } from "../ui/menu.tsx";
import { reporting, toast } from "../ui/toasts.tsx";
import { closeComparison, pickNextUndecided, refreshComparison, useCompare } from "./store.ts";

async function showWhole({ names }: Comparison): Promise<void> {
  const pair = await engine.wholeDiff();
  showDialog(
    <Dialog title="Both states in full" shape="wide">
      <div className="halves dim">
        <span className="clip">{names.local}</span>
        <span className="clip">{names.remote}</span>
      </div>
      <Diff {...pair} />
      <div className="bottom-bar line" style={{ justifyContent: "end" }}>
        <Button onClick={closeDialog}>Close</Button>
      </div>
    </Dialog>,
  );
}

async function archive(): Promise<void> {
  const said = await engine.archiveLocal();
  closeComparison();
  toast(said);
}

const moreActions = (comparison: Comparison): Action[] => [
  { label: "Read both sides again", run: refreshComparison },
  ...(comparison.canShowWhole ? [{ label: "Show both states in full", run: () => showWhole(comparison) }] : []),
  ...(comparison.entries.length > 0 && !comparison.titles
    ? [{ label: "Force push the local side…", run: () => openReview({ kind: "force-push" }) }]
    : []),
];

export function CompareBar() {
  const comparison = useCompare((store) => store.comparison);
  if (!comparison) return <footer className="bottom-bar" />;
  const { state, entries, verdict, canPull, canArchive, titles } = comparison;
  const asked = entries.filter(({ needsDecision }) => needsDecision).length;
  const left = entries.filter(({ undecided }) => undecided).length;
  const isSimple = verdict.newer !== undefined && !titles;
  return (
    <footer className="bottom-bar line">
      {asked > 0 && (
        <Pill tone={left > 0 ? "bad" : "good"}>
          {left > 0 ? `${left} of ${plural(asked, "decision")} left` : "All decided"}
        </Pill>
      )}
      <span className="fill clip dim">Both sides are backed up before anything is written.</span>
      <IconButton icon={Ellipsis} label="More actions" onClick={(event) => showMenu(event, moreActions(comparison))} />
      {left > 0 && (
        <Button onClick={pickNextUndecided}>
          Next conflict <kbd>N</kbd>
        </Button>
      )}
      {entries.length > 0 && (
        <Button look={isSimple ? "" : "primary"} disabled={left > 0} onClick={() => openReview({ kind: "merge" })}>
          {isSimple || titles ? "Review the merge" : "Review and push"}
        </Button>
      )}
      {verdict.kind === "nothing" && (
        <Button look="primary" onClick={() => openReview({ kind: "initialise", state })}>
          Initialise…
        </Button>
      )}
      {verdict.newer === "local" && !titles && (
        <Button look="primary" onClick={() => openReview({ kind: "push" })}>
          Push local as it is…
        </Button>
      )}
      {canPull && (
        <Button look="primary" onClick={() => openReview({ kind: "pull" })}>
          Pull…
        </Button>
      )}
      {canArchive && (
        <Button look="primary" onClick={() => reporting(archive)}>
          Archive the local file
        </Button>
      )}
    </footer>
  );
}
