import { plural } from "../../shared/words.ts";
import { runCommand } from "../commands/actions.tsx";
import { canCancelStaging, useEngine } from "../engine/store.ts";
import { Button, Pill, Spinner, TallyText } from "../ui/controls.tsx";

/** It takes the whole bar, since what is staged is about to change. */
function StagingBar() {
  const progress = useEngine((store) => store.progress);
  const canCancel = useEngine(canCancelStaging);
  return (
    <footer className="bottom-bar line">
      <span className="line" role="status">
        <Spinner />
        Staging the changes…
      </span>
      {progress && <progress aria-label="Staged" value={progress.done} max={progress.total} />}
      <span className="fill" />
      <Button disabled={!canCancel} onClick={() => runCommand("cancelStaging")}>
        Cancel
      </Button>
    </footer>
  );
}

export function StagedBar() {
  const { steps, redo, troubled } = useEngine(({ staged }) => staged);
  const touched = Object.values(useEngine(({ states }) => states)).filter(({ staged }) => staged);
  const isStaging = useEngine(({ slowStagings }) => slowStagings > 0);
  if (isStaging) return <StagingBar />;
  const hasSteps = steps.length > 0;
  return (
    <footer className="bottom-bar line">
      <div className="line fill" style={{ gap: 12, overflow: "hidden" }}>
        {hasSteps && (
          <span className="pill accent" title={steps.join("\n")}>
            {plural(steps.length, "staged change")}
          </span>
        )}
        {troubled > 0 && <Pill tone="warn">{plural(troubled, "needs", "need")} another look</Pill>}
        {touched.map(({ id, label, staged }) => (
          <span key={id} className="line" style={{ gap: 5 }}>
            <span className="clip">{label}</span>
            {staged && <TallyText tally={staged} />}
          </span>
        ))}
        <span className="clip dim fill">
          {hasSteps
            ? "Nothing is written until you apply."
            : "No staged changes. Drag resources to move them, or right-click for more."}
        </span>
      </div>
      {(hasSteps || redo) && (
        <>
          <Button disabled={!hasSteps} title={steps.at(-1)} onClick={() => runCommand("undo")}>
            Undo
          </Button>
          <Button disabled={!redo} title={redo} onClick={() => runCommand("redo")}>
            Redo
          </Button>
          <Button disabled={!hasSteps} onClick={() => runCommand("discard")}>
            Discard
          </Button>
          <Button disabled={!hasSteps} onClick={() => runCommand("exportCode")}>
            Export as code
          </Button>
          <Button look="primary" disabled={!hasSteps} onClick={() => runCommand("review")}>
            Review and apply
          </Button>
        </>
      )}
    </footer>
  );
}
