import { CircleCheck, CircleHelp, CircleX, TriangleAlert } from "lucide-react";
import type { Proof, StateProof } from "../../shared/api/plans.ts";
import type { Review } from "../../shared/api/review.ts";
import type { Failure, FailureCode } from "../../shared/failure.ts";
import { formatCount, plural } from "../../shared/words.ts";
import { isDoomed } from "../diffs/doomed.ts";
import { stateView } from "../engine/store.ts";
import { useStopPlanningOnClose } from "../engine/use-planning.ts";
import { useQuery } from "../engine/use-query.ts";
import { RepeatDialog } from "../refactor/repeat-dialog.tsx";
import { SuggestDialog } from "../refactor/suggest-dialog.tsx";
import { Remedy } from "../roots/remedy.tsx";
import { Banner, Button, failureText, Spinner } from "../ui/controls.tsx";
import { showDetour } from "../ui/dialog.tsx";

export interface ProofStatus {
  /** Absent while the plans run. */
  proof?: Proof;
  failure?: Failure;
  again(): void;
}

/** `undefined` where the review has nothing to plan with. */
export function useProof(review: Review | undefined): ProofStatus | undefined {
  const isWanted =
    review?.needsProof && review.states.length > 0 && review.faults.length + review.troubles.length === 0;
  const { value, failure, pending, again } = useQuery("prove", isWanted ? { review: review.id } : null);
  useStopPlanningOnClose();
  return isWanted ? { ...(pending ? {} : { proof: value, failure }), again } : undefined;
}

const count = (states: readonly StateProof[], group: "caused" | "pending"): number =>
  states.flatMap((state) => state[group]).length;

const doomedIn = ({ states }: Proof): string[] =>
  states.flatMap(({ pending }) => pending.filter(isDoomed).map(({ address }) => address));

const firstOf = ([first, ...rest]: readonly string[]): string =>
  `${first}${rest.length > 0 ? ` and ${formatCount(rest.length)} more` : ""}`;

const PRELIMINARIES: FailureCode[] = ["untrusted", "cli-unclear", "init-required"];

/** Nothing has gone wrong: the plan only needs the user's word first. */
const isWaiting = ({ states, leftBehind }: Proof): boolean =>
  count(states, "caused") + leftBehind.length === 0 &&
  states.some(({ failure }) => failure) &&
  states.every(({ failure }) => !failure || PRELIMINARIES.includes(failure.code));

const ICONS = { plain: <CircleHelp />, bad: <CircleX />, warn: <TriangleAlert />, good: <CircleCheck /> };

const toneOf = (proof: Proof): keyof typeof ICONS =>
  !proof.passed ? (isWaiting(proof) ? "plain" : "bad") : doomedIn(proof).length > 0 ? "warn" : "good";

function passSummary(proof: Proof): string {
  const [pending, doomed] = [count(proof.states, "pending"), doomedIn(proof)];
  if (doomed.length > 0)
    return `The plan passes, but the next run would destroy or replace ${firstOf(doomed)}, with or without these changes.`;
  const others = pending > 0 ? ` ${plural(pending, "other change was", "other changes were")} pending already.` : "";
  return `The plan passes: these changes cause no surprise in the next run.${others}`;
}

function summaryOf(proof: Proof): string {
  const { passed, states, leftBehind } = proof;
  if (passed) return passSummary(proof);
  const caused = states.flatMap((state) => state.caused);
  const byKind = (["destroy", "replace", "update", "create", "forget"] as const).flatMap((kind) => {
    const some = caused.filter((item) => item.kind === kind).length;
    return some > 0 ? [`${kind} ${plural(some, "object")}`] : [];
  });
  if (caused.length > 0)
    return `The plan fails: with the code as it is, the next run would ${byKind.join(", ").replace(/, (?!.*, )/, " and ")}. Change the code to match, then plan again.`;
  if (leftBehind.length > 0)
    return `The plan fails: the next run would destroy ${firstOf(leftBehind)}, and create the same type elsewhere. A move seems to be missing.`;
  return isWaiting(proof)
    ? "A plan shows whether the next run agrees with these changes. It needs an answer from you first."
    : "The plan could not be made.";
}

function mayLackMoves({ passed, states }: Proof): boolean {
  const kinds = new Set(states.flatMap(({ caused, pending }) => [...caused, ...pending]).map(({ kind }) => kind));
  return !passed && kinds.has("destroy") && kinds.has("create");
}

const suggestMoves = ({ states }: Proof): void =>
  showDetour(<SuggestDialog initial={states.map(({ state }) => state)} />);

export function ProofBanner({ status: { proof, failure, again } }: { status: ProofStatus }) {
  if (failure)
    return (
      <Banner tone="bad" text={failureText(failure)}>
        <Button onClick={again}>Plan again</Button>
      </Banner>
    );
  const failures = proof?.states.filter((state) => state.failure) ?? [];
  // Roots of one project that all wait for trust need one button between them.
  const distinct = failures.filter(
    ({ failure }, at) =>
      failure?.code !== "untrusted" || failures.findIndex((other) => other.failure?.code === "untrusted") === at,
  );
  return (
    <>
      <div className={`banner line ${proof ? toneOf(proof) : ""}`} role="status" aria-label="Plan">
        {proof ? ICONS[toneOf(proof)] : <Spinner />}
        <span className="fill prose">
          {proof ? summaryOf(proof) : "Planning each root against its new state, in a private copy…"}
        </span>
        {proof && mayLackMoves(proof) && <Button onClick={() => suggestMoves(proof)}>Suggest moves…</Button>}
        {proof && !isWaiting(proof) && <Button onClick={again}>Plan again</Button>}
      </div>
      {distinct.map(
        ({ state, label, failure }) =>
          failure && (
            <Banner
              key={state}
              text={`${failure.code === "untrusted" ? "" : `${label}: `}${failureText(failure)}`}
              folded={failure.code === "init-required"}
            >
              <Remedy failure={failure} place={stateView(state)} retry={again} />
            </Banner>
          ),
      )}
      {proof?.sharedCode && (
        <Banner text={proof.sharedCode.text}>
          {proof.sharedCode.canRepeat && <Button onClick={() => showDetour(<RepeatDialog />)}>Repeat there…</Button>}
        </Banner>
      )}
    </>
  );
}
