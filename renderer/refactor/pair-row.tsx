import { ArrowRight } from "lucide-react";
import type { Arrival, Pairing } from "../../shared/api/plans.ts";
import { stateView } from "../engine/store.ts";
import { Address } from "../ui/long-text.tsx";

export const placeId = ({ state, address }: Pairing | Arrival): string => `${state}\n${address}`;

interface Props {
  pairing: Pairing;
  chosen: Arrival | undefined;
  /** Another row has chosen the same address. */
  clashes: boolean;
  /** Needless while only one state is planned. */
  namesStates: boolean;
  onChoose(arrival: Arrival | undefined): void;
}

function verdictOf({ pairing: { suggested, candidates }, chosen, clashes }: Props): [tone: string, text: string] {
  if (clashes) return ["bad", "another row takes this address"];
  if (chosen) return [chosen.agrees ? "dim" : "warn", chosen.reason];
  const [nearest] = candidates;
  if (!nearest) return ["dim", "nothing of its type is left to pair it with"];
  if (suggested) return ["warn", "not moved, so a run would destroy it"];
  return ["dim", nearest.agrees ? "others agree just as well" : `the nearest ${nearest.reason}`];
}

export function PairRow(props: Props) {
  const { pairing, chosen, namesStates, onChoose } = props;
  const { state, address, candidates, suggested } = pairing;
  const [tone, why] = verdictOf(props);
  const nameOf = (arrival: Arrival): string =>
    arrival.state === state
      ? arrival.address
      : `${arrival.address === address ? "same address" : arrival.address} in ${stateView(arrival.state)?.label}`;
  return (
    <>
      <input
        type="checkbox"
        aria-label={`Move ${address}`}
        checked={chosen !== undefined}
        disabled={!chosen && !suggested && candidates.length !== 1}
        onChange={({ target }) => onChoose(target.checked ? (suggested ?? candidates[0]) : undefined)}
      />
      <span className="line">
        <Address text={address} />
        {namesStates && <span className="clip dim whose">{stateView(state)?.label}</span>}
      </span>
      {candidates.length > 0 ? (
        <>
          <ArrowRight className="dim" />
          <select
            className={`input mono ${chosen ? "" : "dim"}`}
            aria-label={`New address of ${address}`}
            title={chosen && nameOf(chosen)}
            value={chosen ? placeId(chosen) : ""}
            onChange={({ target }) => onChoose(candidates.find((arrival) => placeId(arrival) === target.value))}
          >
            <option value="">{chosen ? "Do not move" : "Choose an address…"}</option>
            {candidates.map((arrival) => (
              <option key={placeId(arrival)} value={placeId(arrival)}>
                {nameOf(arrival)}
              </option>
            ))}
          </select>
        </>
      ) : null}
      <span className={`why clip ${tone}`} title={why}>
        {why}
      </span>
    </>
  );
}
