// Finishes or rolls back an interrupted Apply as a new changeset, so that later writes by others survive.
import type { Change } from "../../../shared/changes/change.ts";
import { steer } from "../../../shared/changes/steer.ts";
import { fail } from "../../../shared/failure.ts";
import { sameContent } from "../../../shared/reconcile/diff.ts";
import { areUnrelated } from "../../../shared/reconcile/verdict.ts";
import { CURRENT_FORMAT, isEmpty, type StateDocument } from "../../../shared/state/document.ts";
import type { Vault } from "../data/vault.ts";
import { isSameState } from "../stores/cli-backend.ts";
import { type Aftermath, aftermathOf, type StoreOf } from "./aftermath.ts";
import type { Journal } from "./journal.ts";
import type { Proposal } from "./proposal.ts";

type Direction = "finish" | "roll-back";

interface Remedy {
  changes: Change[];
  notices: string[];
}

/** An upgrade, a force push or a repair changes more than objects, so a lone state is swapped whole where it can be. */
function wholeRemedy({ state, label, versions, current, open }: Aftermath, direction: Direction): Remedy | undefined {
  const [first, last] = [versions[0], versions.at(-1)] as [StateDocument, StateDocument];
  const replacing = (document: StateDocument): Change[] => [{ kind: "replace", state, document }];
  const isUnwritten = open !== undefined && isSameState(first, current);
  if (direction === "finish" && isUnwritten) return { changes: replacing(last), notices: [] };
  if (first.format === CURRENT_FORMAT) {
    const hasNewLineage = direction === "roll-back" && areUnrelated(first, current) && sameContent(last, current);
    return hasNewLineage ? { changes: replacing(first), notices: [] } : undefined;
  }

  // An old format cannot be written, and so cannot be gone back to.
  const changes = open?.intact ? replacing(last) : [];
  if (changes.length === 0 && current.format < CURRENT_FORMAT)
    return { changes, notices: direction === "finish" ? [`${label} has changed since. Upgrade it again.`] : [] };
  const staysUpgraded = `${label} stays upgraded. Its history has the state in the old format.`;
  return { changes, notices: direction === "finish" ? [] : [staysUpgraded] };
}

function objectRemedy(aftermaths: readonly Aftermath[], { trails }: Journal, direction: Direction): Remedy {
  const { changes, leftAlone, putBack } = steer(aftermaths, trails, direction);
  const labelOf = (id: string): string | undefined => aftermaths.find(({ state }) => state === id)?.label;
  const damaged = aftermaths.filter(
    ({ state, current }) => current.damage && (direction === "finish" || changes.some((made) => made.state === state)),
  );
  return {
    changes: [...damaged.map(({ state }): Change => ({ kind: "mend", state })), ...changes],
    notices: [
      ...damaged.map(({ label }) => `${label} is damaged. It is rewritten as what can be recovered from it.`),
      ...leftAlone.map(
        ({ state, address }) =>
          `${address} in ${labelOf(state)} is left as it is, because it or its other copy has changed since.`,
      ),
      ...putBack.map(
        ({ state, address }) =>
          `${address} has since gone from these states, and is put back in ${labelOf(state)}. If it was destroyed, forget it afterwards.`,
      ),
    ],
  };
}

/** A state that is gone cannot be written, but must not block the others for ever. */
function remedyFor(aftermaths: readonly Aftermath[], journal: Journal, direction: Direction): Remedy {
  const [only, another] = aftermaths;
  const remedy = (way: Direction): Remedy =>
    (only && !another && wholeRemedy(only, way)) || objectRemedy(aftermaths, journal, way);
  const lacking = ({ changes }: Remedy): Aftermath | undefined =>
    aftermaths.find(({ state, open }) => !open && changes.some((change) => change.state === state));

  const chosen = remedy(direction);
  const gone = lacking(chosen);
  if (!gone) return chosen;
  const [other, advice] =
    direction === "finish" ? (["roll-back", "Roll back"] as const) : (["finish", "Finish"] as const);
  if (!lacking(remedy(other))) fail("not-found", `${gone.label} can no longer be found. ${advice} instead.`);
  return { changes: [], notices: ["The Apply can be neither finished nor rolled back, and is given up as it stands."] };
}

function conditionOf({ label, versions, current, open }: Aftermath): string[] {
  if (!open) return [`${label} can no longer be found. Its history has what it held.`];
  if (open.intact) return [`${label} was cut off in mid-write. It is rebuilt from its backup.`];
  const isEmptied = isEmpty(current) && !versions.some(isEmpty);
  return isEmptied ? [`${label} has been deleted or emptied since. Its history has what it held.`] : [];
}

export async function proposeRecovery(
  vault: Vault,
  journal: Journal,
  direction: Direction,
  storeOf: StoreOf,
): Promise<Proposal & { isUntouched: boolean }> {
  const aftermaths: Aftermath[] = [];
  for (const participant of journal.states) aftermaths.push(await aftermathOf(vault, journal, participant, storeOf));
  const { changes, notices } = remedyFor(aftermaths, journal, direction);
  const states = aftermaths.flatMap(({ open }) => open ?? []);
  const action = direction === "finish" ? "Finish" : "Roll back";
  return {
    title: `${action}: ${journal.title}`,
    action,
    states,
    changes,
    isUntouched: aftermaths.every(
      ({ open, versions, current }) => open && versions.some((version) => sameContent(version, current)),
    ),
    alsoWrite: states.filter(({ intact }) => intact).map(({ store }) => store.id),
    // No repair can be staged until this is settled, so a fault that is there already must not block it.
    repairsOnly: true,
    // Undoing a recovery leads back to the interruption that it was for.
    settles: [journal.id, ...(direction === "finish" ? (journal.settles ?? []) : [])],
    notices: [...aftermaths.flatMap(conditionOf), ...notices],
  };
}
