import { CircleCheck, FileWarning } from "lucide-react";
import { useEffect, useState } from "react";
import type { Arrival, Pairing } from "../../shared/api/plans.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { fail } from "../../shared/failure.ts";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { stateView, useEngine } from "../engine/store.ts";
import { useQuery } from "../engine/use-query.ts";
import { Remedy } from "../roots/remedy.tsx";
import { Empty, failureText, Loading, Pill } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { useVirtualRows } from "../ui/virtual.ts";
import "./suggest.css";

const idOf = ({ state, address }: Pairing | Arrival): string => `${state}\n${address}`;

function PairRow({
  pairing,
  chosen,
  onChoose,
}: {
  pairing: Pairing;
  chosen: Arrival | undefined;
  onChoose(arrival: Arrival | undefined): void;
}) {
  const { state, address, candidates, suggested } = pairing;
  const nameOf = (arrival: Arrival): string =>
    arrival.state === state ? arrival.address : `${arrival.address} in ${stateView(arrival.state)?.label}`;
  const why =
    chosen?.reason ??
    (candidates.length > 0
      ? "No one creation agrees with it alone. Choose, or it is destroyed."
      : "Nothing of its type would be created.");
  return (
    <>
      <span className="stack">
        <span className="mono clip" title={address}>
          {address}
        </span>
        <span className="clip dim">{stateView(state)?.label}</span>
      </span>
      <select
        className="input mono"
        aria-label={`New address of ${address}`}
        value={chosen ? idOf(chosen) : ""}
        onChange={({ target }) => onChoose(candidates.find((arrival) => idOf(arrival) === target.value))}
      >
        <option value="">Do not move</option>
        {candidates.map((arrival) => (
          <option key={idOf(arrival)} value={idOf(arrival)}>
            {nameOf(arrival)}
          </option>
        ))}
      </select>
      <span className="line">
        {chosen && suggested && idOf(chosen) === idOf(suggested) && <Pill tone="good">suggested</Pill>}
        <span className={`clip ${chosen?.reason.startsWith("differs") ? "warn" : "dim"}`} title={why}>
          {why}
        </span>
      </span>
    </>
  );
}

/** Plans the chosen states against their code, and pairs what would be destroyed with what would be created. */
export function SuggestDialog({ initial }: { initial: StateId[] }) {
  const offered = Object.values(useEngine(({ states }) => states)).filter(({ root }) => root);
  const [states, setStates] = useState(initial);
  const [round, setRound] = useState(0);
  const { value, failure, pending } = useQuery("suggestMoves", states.length > 0 ? { states } : null, String(round));
  useEffect(() => () => void engine.stopPlanning().catch(() => {}), []);

  const pairings = pending ? [] : (value ?? []);
  const [choices, setChoices] = useState(new Map<string, Arrival | undefined>());
  const choiceOf = (pairing: Pairing): Arrival | undefined =>
    choices.has(idOf(pairing)) ? choices.get(idOf(pairing)) : pairing.suggested;
  const pairs = pairings.flatMap((pairing) => {
    const arrival = choiceOf(pairing);
    return arrival
      ? [{ state: pairing.state, target: pairing.target, toState: arrival.state, address: arrival.address }]
      : [];
  });
  const { scroller, rows, height } = useVirtualRows(pairings.length, 50);

  return (
    <FormDialog
      title="Suggested moves"
      shape="wide"
      action={`Stage ${plural(pairs.length, "move")}`}
      hint="Each row is an object that a run would destroy, beside what the code would create instead."
      disabled={pairs.length === 0}
      onSubmit={() => (pairs.length > 0 ? engine.stagePairs({ pairs }) : fail("refused", "Choose a move first."))}
    >
      <div className="planned-states line scroll">
        <span className="dim">Plan</span>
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
      {pending && <Loading text="Planning, in private copies" />}
      {failure && !pending && (
        <Empty icon={FileWarning} title="The plan could not be made" text={failureText(failure)}>
          <Remedy failure={failure} place={stateView(failure.state)} retry={() => setRound(round + 1)} />
        </Empty>
      )}
      {!pending && value?.length === 0 && (
        <Empty
          icon={CircleCheck}
          title="Nothing to move"
          text="These plans would destroy nothing. Change the code first, then look here."
        />
      )}
      <div ref={scroller} className={pairings.length > 0 ? "fill scroll" : ""}>
        <div className="virtual" style={{ height }}>
          {rows.map(({ index, style }) => {
            const pairing = pairings[index] as Pairing;
            return (
              <div key={idOf(pairing)} className="virtual-row pairing" style={style}>
                <PairRow
                  pairing={pairing}
                  chosen={choiceOf(pairing)}
                  onChoose={(arrival) => setChoices(new Map(choices).set(idOf(pairing), arrival))}
                />
              </div>
            );
          })}
        </div>
      </div>
    </FormDialog>
  );
}
