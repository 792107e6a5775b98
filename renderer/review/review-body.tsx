import { useMemo, useState } from "react";
import type { Review, Trouble } from "../../shared/api/review.ts";
import { plural } from "../../shared/words.ts";
import { Banner, Button, Empty, TallyText } from "../ui/controls.tsx";
import { type ListRow, PickList } from "../ui/pick-list.tsx";
import { ItemDiff, itemRow } from "./diff-item.tsx";

const MOST_REMARKS = 200;

const firstOf = (lines: readonly string[], most: number): string[] =>
  lines.length > most
    ? [...lines.slice(0, most), `And ${plural(lines.length - most, "more", "more")}.`]
    : [...new Set(lines)];

function Remarks({ review, onSettle }: { review: Review; onSettle(trouble: Trouble, keep: boolean): void }) {
  const { faults, troubles, notices, droppedDependencies: dropped } = review;
  return (
    <div className="remarks scroll">
      {faults.length > 0 && <Banner tone="bad" text={`This cannot be written.\n${firstOf(faults, 5).join("\n")}`} />}
      {troubles.map((trouble) => (
        <Banner key={trouble.step} tone="bad" text={`${trouble.label}\n${firstOf(trouble.messages, 3).join("\n")}`}>
          <Button onClick={() => onSettle(trouble, false)}>Drop this change</Button>
          {trouble.canKeep && <Button onClick={() => onSettle(trouble, true)}>Make it anyway</Button>}
        </Banner>
      ))}
      {notices.length > 0 && <Banner text={firstOf(notices, MOST_REMARKS).join("\n")} />}
      {dropped.length > 0 && (
        <details open={dropped.length <= 3}>
          <summary>{plural(dropped.length, "dependency is", "dependencies are")} dropped</summary>
          <ul className="dim prose">
            {firstOf(dropped, MOST_REMARKS).map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </details>
      )}
    </div>
  );
}

function rowsOf({ states }: Review): ListRow[] {
  return states.flatMap(({ state, label, location, serials, tally, items }, at) => [
    ...(at > 0 ? [{ render: () => null }] : []),
    {
      render: () => (
        <>
          <strong className="clip">{label}</strong>
          <TallyText tally={tally} />
          <span className="fill clip dim" style={{ textAlign: "right", minWidth: "fit-content" }}>
            {serials}
          </span>
        </>
      ),
    },
    {
      render: () => (
        <span className="clip dim location" title={location}>
          <bdi>{location}</bdi>
        </span>
      ),
    },
    ...items.map((item) => itemRow(`${item.item} ${state}`, item)),
  ]);
}

export function ReviewBody({ review, onSettle }: { review: Review; onSettle(trouble: Trouble, keep: boolean): void }) {
  const rows = useMemo(() => rowsOf(review), [review]);
  const [chosen, setChosen] = useState<string[]>();
  const picked = chosen ?? [rows.find(({ id }) => id)?.id ?? ""];
  const item = review.states.flatMap(
    ({ state, items }) => items.find(({ item }) => `${item} ${state}` === picked[0]) ?? [],
  )[0];
  return (
    <>
      <Remarks review={review} onSettle={onSettle} />
      {rows.length === 0 ? (
        <Empty
          title="No state would change"
          text={review.troubles.length > 0 ? undefined : "The states are already as these changes would leave them."}
        />
      ) : (
        <div className="two-columns fill">
          <PickList label="Changes" rows={rows} picked={picked} onPick={setChosen} autoFocus />
          {item ? <ItemDiff listing={review.id} item={item} /> : <Empty text="No instance or output changes." />}
        </div>
      )}
    </>
  );
}
