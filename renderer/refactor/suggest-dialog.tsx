import { CircleCheck, FileWarning } from "lucide-react";
import { useState } from "react";
import type { Arrival, Pairing } from "../../shared/api/plans.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { formatCount, plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { stateView, useEngine } from "../engine/store.ts";
import { useStopPlanningOnClose } from "../engine/use-planning.ts";
import { useQuery } from "../engine/use-query.ts";
import { Remedy } from "../roots/remedy.tsx";
import { Empty, failureText, Loading } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { useVirtualRows } from "../ui/virtual.ts";
import { PairRow, placeId } from "./pair-row.tsx";
import "./suggest.css";

const ROW_HEIGHT = 32;

type Row = Pairing | { heading: string; about: string };

const GROUPS: [heading: string, about: string, holds: (pairing: Pairing) => boolean][] = [
  [
    "Sure",
    "each has kept its address in another root, or agrees with exactly one new address",
    ({ suggested }) => suggested !== undefined,
  ],
  [
    "Yours to pair",
    "a run would destroy any that you leave",
    ({ suggested, candidates }) => !suggested && candidates.length > 0,
  ],
  [
    "No match",
    "a run would destroy these; if their code went to another root, tick it above",
    ({ candidates }) => candidates.length === 0,
  ],
];

const rowsOf = (pairings: readonly Pairing[]): Row[] =>
  GROUPS.flatMap(([heading, about, holds]) => {
    const members = pairings.filter(holds);
    return members.length > 0 ? [{ heading: `${heading} (${formatCount(members.length)})`, about }, ...members] : [];
  });

/** Plans the chosen states against their code, and pairs what would be destroyed with what would be created. */
export function SuggestDialog({ initial }: { initial: StateId[] }) {
  const offered = Object.values(useEngine(({ states }) => states)).filter(({ root }) => root);
  const [states, setStates] = useState(initial);
  const { value, failure, pending, again } = useQuery("suggestMoves", states.length > 0 ? { states } : null);
  useStopPlanningOnClose();

  const pairings = pending ? [] : (value ?? []);
  const [choices, setChoices] = useState(new Map<string, string | undefined>());
  const choiceOf = (pairing: Pairing): Arrival | undefined => {
    if (!choices.has(placeId(pairing))) return pairing.suggested;
    // A choice lapses when its state is no longer planned.
    return pairing.candidates.find((arrival) => placeId(arrival) === choices.get(placeId(pairing)));
  };
  const takers = new Map<string, number>();
  const pairs = pairings.flatMap((pairing) => {
    const arrival = choiceOf(pairing);
    if (!arrival) return [];
    takers.set(placeId(arrival), (takers.get(placeId(arrival)) ?? 0) + 1);
    return [{ state: pairing.state, target: pairing.target, toState: arrival.state, address: arrival.address }];
  });
  const hasClash = takers.size < pairs.length;
  const list = rowsOf(pairings);
  const { scroller, rows, height } = useVirtualRows(list.length, ROW_HEIGHT);

  return (
    <FormDialog
      title="Suggested moves"
      shape="wide"
      action={pairs.length > 0 ? `Stage ${plural(pairs.length, "move")}` : "Stage moves"}
      hint={hasClash ? "Two rows take the same address." : undefined}
      disabled={pairs.length === 0 || hasClash}
      onAbandon={() => engine.cancelStaging()}
      onSubmit={() => engine.stagePairs({ pairs })}
    >
      <div className="planned-states line scroll">
        <span className="dim">Look in</span>
        {offered.map(({ id, label }) => (
          <label key={id} className="line" style={{ gap: 3 }}>
            <input
              type="checkbox"
              checked={states.includes(id)}
              onChange={({ target }) =>
                setStates(target.checked ? [...states, id] : states.filter((other) => other !== id))
              }
            />
            {label}
          </label>
        ))}
      </div>
      {states.length === 0 && <Empty text="Tick the states whose code has changed." />}
      {pending && <Loading text="Planning, in private copies" />}
      {failure && !pending && (
        <Empty icon={FileWarning} title="The plan could not be made" text={failureText(failure)}>
          <Remedy failure={failure} place={stateView(failure.state)} retry={again} />
        </Empty>
      )}
      {!pending && value?.length === 0 && (
        <Empty
          icon={CircleCheck}
          title="Nothing to move"
          text="These plans would destroy nothing. Change the code first, then look here."
        />
      )}
      {list.length > 0 && (
        <div className="pairing columns dim">
          <span>In the state, but not in the code</span>
          <span>Move it to</span>
          <span>Why</span>
        </div>
      )}
      <div ref={scroller} className={list.length > 0 ? "pairings scroll" : ""}>
        <div className="virtual" style={{ height }}>
          {rows.map(({ index, style }) => {
            const row = list[index] as Row;
            if ("heading" in row)
              return (
                <div key={row.heading} className="virtual-row line" style={style}>
                  <h3>{row.heading}</h3>
                  <span className="clip dim">{row.about}</span>
                </div>
              );
            const chosen = choiceOf(row);
            return (
              <div key={placeId(row)} className="virtual-row pairing" style={style}>
                <PairRow
                  pairing={row}
                  chosen={chosen}
                  clashes={chosen !== undefined && takers.get(placeId(chosen)) !== 1}
                  namesStates={states.length > 1}
                  onChoose={(arrival) => setChoices(new Map(choices).set(placeId(row), arrival && placeId(arrival)))}
                />
              </div>
            );
          })}
        </div>
      </div>
    </FormDialog>
  );
}
