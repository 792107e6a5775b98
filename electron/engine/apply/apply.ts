// The one write path: lock and compare every state, back up, journal, then write in the plan's order.
import { basename } from "node:path";
import type { Progress } from "../../../shared/api/review.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { stateChunks } from "../../../shared/state/write.ts";
import type { Vault } from "../data/vault.ts";
import { recordApply } from "../history/applies.ts";
import { type Backup, backUp } from "../history/keep.ts";
import { prepareSnapshot } from "../history/snapshots.ts";
import { allToTheEnd, untilAborted } from "../pausing.ts";
import { fileStamp } from "../stores/read-file.ts";
import { isAmong, type Store, type Transaction, type Written } from "../stores/store.ts";
import {
  discardJournal,
  type Intent,
  interruptedJournals,
  nameOfChanges,
  type Origin,
  startJournal,
} from "./journal.ts";
import { type OpenState, type Proposal, stateIn } from "./proposal.ts";

export interface ApplyHooks {
  progressed?(progress: Progress): void;
  /** For staged changes: from here on, the journal holds them. */
  journalled?(): Promise<void>;
  /** Heeded only while backends are being asked, before anything is written. */
  signal?: AbortSignal;
}

interface Held extends OpenState {
  transaction: Transaction;
  backup?: Backup;
  stored?: Written;
  /** A file's stamp as we last wrote or checked it. */
  stamp?: string;
}

export async function expectNoInterruption(vault: Vault, stores: readonly Store[]): Promise<void> {
  for (const { states } of await interruptedJournals(vault)) {
    const blocked = states.find(({ id }) => stores.some((store) => isAmong(store, [id])));
    if (blocked)
      fail("refused", `An Apply to ${blocked.label} was interrupted. Finish it or roll it back in the window first.`);
  }
}

function naming<T>({ label, store }: OpenState, attempt: Promise<T>): Promise<T> {
  return attempt.catch((error) => {
    const failure = toFailure(error);
    throw new FailureError(
      failure.code === "locked" ? { ...failure, state: store.id, message: `${label} is locked.` } : failure,
    );
  });
}

/** The system's own errors, such as a full disk, say neither what was under way nor what became of the states. */
function beforeWriting<T>(task: string, attempt: Promise<T>): Promise<T> {
  return attempt.catch((error) => {
    if (error instanceof FailureError) throw error;
    fail("system", `Could not ${task}: ${toFailure(error).message}. No state has been changed.`);
  });
}

async function stampFile(state: Held): Promise<void> {
  if (!state.store.remote) state.stamp = await fileStamp(state.store.location);
}

/** A lock does not stop git or an editor from taking away the copy on which a later removal relies. */
async function expectCopiesKept(states: Iterable<Held>): Promise<void> {
  for (const { label, store, stamp } of states)
    if (stamp !== undefined && stamp !== (await fileStamp(store.location)))
      fail("changed", `${label} was changed despite its lock.`);
}

async function writeJournalled(
  vault: Vault,
  intent: Intent & Origin,
  plan: Plan,
  held: Map<StateId, Held>,
  hooks: ApplyHooks,
  step: (message: string) => void,
): Promise<void> {
  const journal = await beforeWriting(
    `write a journal in ${vault.home}`,
    startJournal(vault, intent, plan.writes, held),
  );
  const written: string[] = [];
  try {
    await hooks.journalled?.();
    for (const { state, document } of plan.writes) {
      const target = held.get(state) as Held;
      step(`Writing ${target.label}`);
      await expectCopiesKept([...held.values()].filter((other) => other !== target));
      target.stored = await naming(target, target.transaction.write(document));
      written.push(target.label);
      await stampFile(target);
    }
    await expectCopiesKept(held.values());
    await journal.discard();
  } catch (error) {
    const failure = toFailure(error);
    if (written.length === 0 && failure.code !== "interrupted") {
      await journal.discard();
      throw error;
    }
    const sofar = written.length > 0 ? ` ${[...new Set(written)].join(" and ")} had already been written.` : "";
    const cause = failure.message.replace(/(?<![.!?])$/, ".");
    const message = `${cause}${sofar} Nothing is lost: finish the Apply or roll it back.`;
    throw new FailureError({ ...failure, code: "interrupted", message, mayYetLand: failure.code === "interrupted" });
  } finally {
    await journal.close();
  }
}

const backupLine = ({ label, backup, reading, stored }: Held): string[] =>
  reading.exists && stored
    ? [
        `What ${label} held before is ${backup?.file ? `beside it as ${basename(backup.file)}, and ` : ""}in its history.`,
      ]
    : [];

/** The slow half of an Apply's snapshots, which writes nothing and so can be done while the user reads the review. */
export async function prepareSnapshots(
  vault: Vault,
  proposal: Proposal,
  { documents, writes, faults }: Plan,
): Promise<void> {
  const states = faults.length > 0 ? [] : [...documents.keys()].map((id) => stateIn(proposal, id));
  try {
    for (const { reading } of states) await prepareSnapshot(vault, [reading.bytes]);
    for (const { store } of states) {
      const final = store.remote ? undefined : writes.findLast(({ state }) => state === store.id);
      if (final) await prepareSnapshot(vault, stateChunks(final.document));
    }
  } catch {
    // The Apply meets the same failure, and reports it.
  }
}

/** Returns lines that tell the user where the backups are. */
export async function applyPlan(
  vault: Vault,
  proposal: Proposal,
  plan: Plan,
  hooks: ApplyHooks = {},
): Promise<string[]> {
  const [fault] = plan.faults;
  const [trouble] = plan.troubles.values();
  if (fault) fail("refused", `${stateIn(proposal, fault.state).label}: ${fault.message}`);
  if (trouble) fail("refused", trouble.message);

  const { settles } = proposal;
  // A recovery removes an object because a state that it does not write holds the copy, so that is checked as well.
  const reliedOn = settles && plan.writes.length > 0 ? proposal.states.filter(({ reading }) => reading.exists) : [];
  const ids = [...new Set([...plan.documents.keys(), ...reliedOn.map(({ store }) => store.id)])];
  // Without the key there can be no backup, which is better learnt before anything is locked.
  await vault.nameOf([]);
  if (!settles)
    await expectNoInterruption(
      vault,
      ids.map((id) => stateIn(proposal, id).store),
    );

  let done = 0;
  const step = (message: string): void => hooks.progressed?.({ message, done: done++, total: plan.writes.length + 3 });
  // A backend holds nothing for us between commands, so it can be walked away from. A file's lock cannot.
  const asking = <T>(state: OpenState, attempt: Promise<T>): Promise<T> =>
    naming(state, state.store.remote && hooks.signal ? untilAborted(attempt, hooks.signal) : attempt);
  const held = new Map<StateId, Held>();
  const intent: Intent = { title: proposal.title, states: [], trails: plan.trails };
  try {
    step("Locking, and checking for changes");
    for (const id of ids) {
      const state = stateIn(proposal, id);
      const transaction = await asking(state, beforeWriting(`lock ${state.label}`, state.store.begin(state.reading)));
      const locked: Held = { ...state, transaction };
      held.set(id, locked);
      await stampFile(locked);
    }
    // A lock met after the first write would leave the Apply half done.
    for (const [id, state] of held)
      if (id !== plan.writes[0]?.state) await asking(state, Promise.resolve(state.transaction.expectUnlocked?.()));
    step("Backing up");
    // From here on there is the disk to wait for. Any earlier, this would hold up the checks.
    void prepareSnapshots(vault, proposal, plan);
    intent.states = await allToTheEnd(
      [...held].map(async ([id, state]) => {
        const { label, project, reading, transaction } = state;
        state.backup = await beforeWriting(`back up ${label}`, backUp(vault, id, reading, transaction, proposal.title));
        return { id, label, project, before: state.backup.snapshot };
      }),
    );
    if (proposal.removes) for (const state of held.values()) await naming(state, state.transaction.remove());
    else if (ids.length > 0) {
      const staged = hooks.journalled && (await nameOfChanges(vault, proposal.changes));
      await writeJournalled(vault, { ...intent, settles, staged }, plan, held, hooks, step);
    }
  } finally {
    await Promise.allSettled([...held.values()].map(({ transaction }) => transaction.end()));
  }

  // The states are safely written. What goes wrong from here on is reported, but is no failure of the Apply.
  step("Written. Recording history");
  const lines = proposal.removes ? [] : [...held.values()].flatMap(backupLine);
  const report = (error: unknown): number => lines.push(`Afterwards: ${toFailure(error).message}`);
  for (const id of settles ?? []) await discardJournal(vault, id).catch(report);
  const stored = new Map([...held].flatMap(([id, { stored }]) => (stored ? [[id, stored] as const] : [])));
  if (stored.size > 0) await recordApply(vault, intent, stored).catch(report);
  await proposal.afterwards?.().then((more) => lines.push(...more), report);
  return lines;
}
