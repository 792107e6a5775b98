// Every write goes through this: review, apply, and review again if the state moved in between.

import { CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Subject } from "../../shared/api/requests.ts";
import type { Applied } from "../../shared/api/review.ts";
import { type Failure, toFailure } from "../../shared/failure.ts";
import { closeComparison, refreshComparison } from "../compare/store.ts";
import { engine } from "../engine/connection.ts";
import { stateView, useEngine } from "../engine/store.ts";
import { useQuery } from "../engine/use-query.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { clearSelection, usePanes } from "../panes/store.ts";
import { Banner, Button, failureText, Loading } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar, showDialog } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import { TypedConfirmation } from "../ui/typed-confirmation.tsx";
import { useProof } from "./proof.tsx";
import { ReviewBody } from "./review-body.tsx";

const COMPARING: Subject["kind"][] = ["merge", "push", "force-push", "pull"];

function Conclusion({
  title,
  lines,
  failed,
  onClose = closeDialog,
}: {
  title: string;
  lines: string[];
  failed?: boolean;
  onClose?(): void;
}) {
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="modal-body scroll">
        {lines.map((line, at) => (
          <p key={line} className={`line ${at > 0 ? "dim" : ""}`} role={failed ? "alert" : undefined}>
            {at === 0 && (failed ? <TriangleAlert className="bad" /> : <CircleCheck className="good" />)}
            <span className="prose">{line}</span>
          </p>
        ))}
      </div>
      <DialogBar>
        <Button look="primary" autoFocus onClick={onClose}>
          {failed ? "Close" : "Done"}
        </Button>
      </DialogBar>
    </Dialog>
  );
}

function ApplyProgress() {
  const progress = useEngine((store) => store.progress);
  return (
    <span className="line fill" role="status">
      <progress aria-label="Applying" value={progress?.done ?? 0} max={progress?.total ?? 1} />
      <span className="clip">{progress?.message}…</span>
    </span>
  );
}

function ReviewDialog({ subject }: { subject: Subject }) {
  const { value: review, failure: refusal, pending, again } = useQuery("review", subject);
  const [failure, setFailure] = useState<Failure>();
  const [isApplying, setApplying] = useState(false);
  const [typed, setTyped] = useState("");
  const status = useProof(pending ? undefined : review);
  const [overruled, setOverruled] = useState<string>();
  const isUnproven = status !== undefined && !status.proof?.passed;
  const unproven = overruled === review?.id;
  // Only an Apply's first step, before anything is written, can be given up.
  const isAskingBackends = useEngine(({ progress }) => progress?.done === 0);
  const isComparing = COMPARING.includes(subject.kind);

  if (refusal && !pending) {
    const back = (): void => {
      closeDialog();
      if (isComparing) void refreshComparison();
    };
    return <Conclusion title="Nothing was written" lines={[failureText(refusal)]} failed onClose={back} />;
  }
  if (!review) {
    return (
      <Dialog title="Review" shape="wide">
        <Loading text="Working out the changes to the states as they are now">
          <Button onClick={closeDialog}>Cancel</Button>
        </Loading>
      </Dialog>
    );
  }

  function concluded({ lines }: Applied): void {
    if (isComparing) closeComparison();
    // What was selected may be gone.
    for (const index of usePanes.getState().panes.keys()) clearSelection(index);
    showDialog(<Conclusion title="Applied" lines={[`${review?.title}.`, ...lines]} />);
  }

  function failed(error: unknown): void {
    const cause = toFailure(error);
    if (cause.code === "interrupted") {
      showDialog(<Conclusion title="The Apply was interrupted" lines={[failureText(cause)]} failed />);
      return;
    }
    setFailure(cause);
    setApplying(false);
    if (cause.code === "changed") again();
  }

  const isReady =
    !pending &&
    !isApplying &&
    (!isUnproven || unproven) &&
    review.faults.length + review.troubles.length === 0 &&
    (review.mustType ?? typed) === typed;
  function apply(): void {
    if (!isReady || !review) return;
    useEngine.setState({ progress: undefined });
    setFailure(undefined);
    setApplying(true);
    engine
      .apply({ review: review.id, typed, unproven: unproven || review.states.length === 0 })
      .then(concluded, failed);
  }

  async function settle(step: number, keep: boolean): Promise<void> {
    await engine.settleTrouble({ step, keep });
    if (useEngine.getState().staged.steps.length === 0) closeDialog();
    else again();
  }

  const locked = failure?.code === "locked" ? stateView(failure.state) : undefined;
  const aftermath =
    failure?.code === "changed"
      ? "Nothing was written. This is what would happen to it now: review it again."
      : "Nothing was written.";
  return (
    <Dialog title={`Review: ${review.title}`} shape="wide" holdsWork={isApplying}>
      <form
        className="stack fill"
        onSubmit={(event) => {
          event.preventDefault();
          apply();
        }}
        onKeyDown={({ key, ctrlKey, metaKey, repeat }) => key === "Enter" && (ctrlKey || metaKey) && !repeat && apply()}
      >
        {failure && (
          <Banner
            tone={failure.code === "changed" || failure.code === "cancelled" ? "warn" : "bad"}
            text={`${failureText(failure)} ${aftermath}`}
          >
            {locked?.hasLock && <Button onClick={() => openLock(locked)}>Show the lock…</Button>}
          </Banner>
        )}
        <ReviewBody
          key={review.id}
          review={review}
          status={status}
          onSettle={({ step }, keep) => reporting(() => settle(step, keep))}
        />
        <div className="bottom-bar line">
          {isApplying ? (
            <ApplyProgress />
          ) : (
            <span className="fill clip dim">
              {review.states.length > 0 && "Each state is backed up before anything is written."}
            </span>
          )}
          <TypedConfirmation word={review.mustType} value={typed} onChange={setTyped} />
          {isUnproven && !isApplying && (
            <label className="line">
              <input
                type="checkbox"
                checked={unproven}
                onChange={({ target }) => setOverruled(target.checked ? review.id : undefined)}
              />
              Apply without a passing plan
            </label>
          )}
          <Button
            disabled={isApplying && !isAskingBackends}
            onClick={isApplying ? () => reporting(() => engine.cancelApply()) : closeDialog}
          >
            Cancel
          </Button>
          <Button look={review.mustType === undefined ? "primary" : "danger"} type="submit" disabled={!isReady}>
            {review.states.length + review.troubles.length > 0 || subject.kind !== "staged"
              ? review.action
              : "Clear the staged changes"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export const openReview = (subject: Subject): void => showDialog(<ReviewDialog subject={subject} />);
