// Names each way in which what OpenTofu keeps encrypted would come to be stored in plain text.
import { type Change, type StateId, type Step, statesOf } from "../../../shared/changes/change.ts";
import { fail } from "../../../shared/failure.ts";
import { type OpenState, type Proposal, stateIn } from "./proposal.ts";

export const wordExposure = (source: string, destination: string): string =>
  `${source} is encrypted, and ${destination} is not. What goes there, secrets included, is stored in plain text.`;

const isPlain = ({ reading }: OpenState): boolean => !reading.encrypted || Boolean(reading.savesPlain);

function exposuresByMoves(changes: readonly Change[], stateOf: (id: StateId) => OpenState): string[] {
  const sentences = new Set<string>();
  for (const change of changes) {
    if (change.kind !== "move" || change.state === change.toState) continue;
    const [from, to] = [stateOf(change.state), stateOf(change.toState)];
    if (from.reading.encrypted && isPlain(to)) sentences.add(wordExposure(from.label, to.label));
  }
  return [...sentences];
}

/** Within one step, as in a revert, taking out of one state and putting into another is a move too. */
export function exposuresOfStep({ changes }: Step, stateOf: (id: StateId) => OpenState): string[] {
  const puts = changes.filter((change) => change.kind === "put");
  const statesWhere = (isAdded: boolean): OpenState[] =>
    statesOf(puts.filter(({ json }) => (json !== undefined) === isAdded)).map(stateOf);
  const sources = statesWhere(false).filter(({ reading }) => reading.encrypted);
  const destinations = statesWhere(true).filter(isPlain);
  return [
    ...exposuresByMoves(changes, stateOf),
    ...sources.flatMap((from) =>
      destinations.filter((to) => to.store !== from.store).map((to) => wordExposure(from.label, to.label)),
    ),
  ];
}

export function exposuresIn(proposal: Proposal): string[] {
  const { fromEncrypted, states, changes } = proposal;
  const plain = states.filter(isPlain);
  return [
    ...exposuresByMoves(changes, (id) => stateIn(proposal, id)),
    ...(fromEncrypted ? plain.map(({ label }) => wordExposure(fromEncrypted, label)) : []),
  ];
}

export function expectAccepted(exposures: readonly string[], isAccepted: (exposure: string) => unknown): void {
  const open = exposures.find((exposure) => !isAccepted(exposure));
  if (open) fail("exposure", open);
}
