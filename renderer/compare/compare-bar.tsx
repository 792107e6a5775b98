import { Ellipsis } from "lucide-react";
import { plural } from "../../shared/words.ts";
import { actionsOf } from "../commands/actions.tsx";
import { CommandButton } from "../commands/command-button.tsx";
import { stateView } from "../engine/store.ts";
import { openReview } from "../review/review-dialog.tsx";
import { Button, IconButton, Pill } from "../ui/controls.tsx";
import { showMenu } from "../ui/menu.tsx";
import { useCompare } from "./store.ts";

export function CompareBar() {
  const comparison = useCompare((store) => store.comparison);
  if (!comparison) return <footer className="bottom-bar" />;
  const { state, entries, verdict, isWithFile, canPush } = comparison;
  const asked = entries.filter(({ needsDecision }) => needsDecision).length;
  const left = entries.filter(({ undecided }) => undecided).length;
  const isSimple = verdict.newer !== undefined && canPush;
  return (
    <footer className="bottom-bar line">
      {asked > 0 && (
        <Pill tone={left > 0 ? "bad" : "good"}>
          {left > 0 ? `${left} of ${plural(asked, "decision")} left` : "All decided"}
        </Pill>
      )}
      <span className="fill clip dim">
        {isWithFile
          ? "Both sides are backed up before anything is written."
          : `Only ${stateView(state)?.label} is written, and it is backed up first.`}
      </span>
      <IconButton
        icon={Ellipsis}
        label="More actions"
        onClick={(event) => showMenu(event, actionsOf(["compareAgain", "showWhole", "forcePush"]))}
      />
      <CommandButton command="nextConflict" />
      {entries.length > 0 && (
        <Button look={isSimple ? "" : "primary"} disabled={left > 0} onClick={() => openReview({ kind: "merge" })}>
          {isWithFile && !isSimple ? "Review and push" : "Review the merge"}
        </Button>
      )}
      {verdict.kind === "nothing" && (
        <Button look="primary" onClick={() => openReview({ kind: "initialise", state })}>
          Initialise…
        </Button>
      )}
      <CommandButton command="push" look="primary" />
      <CommandButton command="pull" look="primary" />
      <CommandButton command="archiveLocal" look="primary" />
    </footer>
  );
}
