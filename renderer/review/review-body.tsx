import { useMemo, useState } from "react";
import type { Review, StateReview, Trouble } from "../../shared/api/review.ts";
import { plural } from "../../shared/words.ts";
import { DiffBrowser, type Section } from "../diffs/diff-browser.tsx";
import { RepeatDialog } from "../refactor/repeat-dialog.tsx";
import { CodeFiles } from "../ui/code-files.tsx";
import { Banner, Button, Empty, TallyText } from "../ui/controls.tsx";
import { showDetour } from "../ui/dialog.tsx";
import { firstLines } from "../ui/first-lines.ts";
import { Tabs } from "../ui/tabs.tsx";
import { PlannedChanges, plannedCount } from "./planned-changes.tsx";
import { ProofBanner, type ProofStatus } from "./proof.tsx";
import "./review.css";

const MOST_REMARKS = 200;

type Tab = "changes" | "plan" | "code";

interface Props {
  review: Review;
  status: ProofStatus | undefined;
  onSettle(trouble: Trouble, keep: boolean): void;
}

function Remarks({ review, status, onSettle }: Props) {
  const { faults, troubles, notices, droppedDependencies: dropped } = review;
  const isMoving = review.states.some(({ items }) => items.some(({ kind }) => kind === "leaves" || kind === "renamed"));
  return (
    <div className="remarks scroll">
      {faults.length > 0 && <Banner tone="bad" text={`This cannot be written.\n${firstLines(faults, 5).join("\n")}`} />}
      {troubles.map((trouble) => (
        <Banner key={trouble.step} tone="bad" text={`${trouble.label}\n${firstLines(trouble.messages, 3).join("\n")}`}>
          <Button onClick={() => onSettle(trouble, false)}>Drop this change</Button>
          {trouble.canKeep && <Button onClick={() => onSettle(trouble, true)}>Make it anyway</Button>}
        </Banner>
      ))}
      {status && <ProofBanner status={status} />}
      {!status && isMoving && (
        <Banner
          tone="plain"
          text="Move the code to match, or the next run destroys what was moved and creates it anew."
        />
      )}
      {notices.length > 0 && (
        <Banner text={firstLines(notices, MOST_REMARKS).join("\n")}>
          {review.canRepeat && <Button onClick={() => showDetour(<RepeatDialog />)}>Repeat there…</Button>}
        </Banner>
      )}
      {dropped.length > 0 && (
        <details open={dropped.length <= 3}>
          <summary>{plural(dropped.length, "dependency is", "dependencies are")} dropped</summary>
          <ul className="dim prose">
            {firstLines(dropped, MOST_REMARKS).map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

const sectionOf = ({ label, location, serials, tally, items }: StateReview): Section => ({
  items,
  headings: [
    <>
      <strong className="clip">{label}</strong>
      <TallyText tally={tally} />
      <span className="fill" />
      <span className="dim" style={{ whiteSpace: "nowrap" }}>
        {serials}
      </span>
    </>,
    <span key="location" className="clip dim location" title={location}>
      <bdi>{location}</bdi>
    </span>,
  ],
});

export function ReviewBody(props: Props) {
  const { review, status } = props;
  const sections = useMemo(() => review.states.map(sectionOf), [review]);
  const [chosen, setChosen] = useState<Tab>();
  const proof = status?.proof && plannedCount(status.proof) > 0 ? status.proof : undefined;
  const tabs = {
    changes: "Changes",
    ...(proof && { plan: `Planned changes (${plannedCount(proof)})` }),
    ...(review.movedCode.length > 0 && { code: "Code to move" }),
  };
  const tab =
    chosen && chosen in tabs
      ? chosen
      : proof?.leftBehind.length || proof?.states.some(({ caused }) => caused.length > 0)
        ? "plan"
        : "changes";
  const changes = <DiffBrowser label="Changes" listing={review.id} sections={sections} />;
  return (
    <>
      <Remarks {...props} />
      {sections.length === 0 ? (
        <Empty
          title="No state would change"
          text={review.troubles.length > 0 ? undefined : "The states are already as this would leave them."}
        />
      ) : Object.keys(tabs).length === 1 ? (
        changes
      ) : (
        <Tabs<Tab> label="Review" tabs={tabs} selected={tab} onSelect={setChosen}>
          {tab === "changes" && changes}
          {tab === "plan" && proof && <PlannedChanges proof={proof} />}
          {tab === "code" && (
            <CodeFiles
              files={review.movedCode.map(({ label, text }) => ({
                name: `For ${label}`,
                about: "as it stands in its old root",
                text,
              }))}
            />
          )}
        </Tabs>
      )}
    </>
  );
}
