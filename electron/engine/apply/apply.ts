// The one write path: lock and compare every state, back up, journal, then write in the plan's order.
import { basename } from "node:path";
import type { Progress } from "../../../shared/api/review.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import type { Vault } from "../data/vault.ts";
import { recordApply } from "../history/applies.ts";
import { type Backup, backUp } from "../history/keep.ts";
import type { Transaction, Written } from "../stores/store.ts";
import { type Intent, interruptedJournals, startJournal } from "./journal.ts";
import { type OpenState, type Proposal, stateIn } from "./proposal.ts";

export interface ApplyHooks {
  progressed?(progress: Progress): void;
  /** From here on, the journal holds the intent. */
  journalled?(): Promise<void>;
}

interface Held extends OpenState {
  transaction: Transaction;
  backup?: Backup;
  stored?: Written;
}

export async function expectNoInterruption(vault: Vault, ids: readonly StateId[]): Promise<void> {
  for (const { states } of await interruptedJournals(vault)) {
    const blocked = states.find(({ id }) => ids.includes(id));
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

async function writeJournalled(
  vault: Vault,
  intent: Intent,
  plan: Plan,
  held: Map<StateId, Held>,
  hooks: ApplyHooks,
  step: (message: string) => void,
): Promise<void> {
  const backups = new Map([...held].map(([id, { reading }]) => [id, reading.bytes]));
  const journal = await startJournal(vault, intent, plan.writes, backups);
  const written: string[] = [];
  try {
    await hooks.journalled?.();
    for (const { state, document } of plan.writes) {
      const target = held.get(state) as Held;
      step(`Writing ${target.label}`);
      target.stored = await naming(target, target.transaction.write(document));
      written.push(target.label);
    }
    await journal.discard();
  } catch (error) {
    const failure = toFailure(error);
    if (written.length === 0 && failure.code !== "interrupted") {
      await journal.discard();
      throw error;
    }
    const sofar = written.length > 0 ? ` ${[...new Set(written)].join(" and ")} had already been written.` : "";
    fail("interrupted", `${failure.message}${sofar} Nothing is lost: finish the Apply or roll it back.`, failure.lock);
  } finally {
    await journal.close();
  }
}

const backupLine = ({ label, backup, reading }: Held): string[] =>
  reading.exists
    ? [
        `What ${label} held before is ${backup?.file ? `beside it as ${basename(backup.file)}, and ` : ""}in its history.`,
      ]
    : [];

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

  const ids = [...plan.documents.keys()];
  // Without the key there can be no backup, which is better learnt before anything is locked.
  await vault.nameOf([]);
  if (!proposal.recovers) await expectNoInterruption(vault, ids);

  let done = 0;
  const step = (message: string): void => hooks.progressed?.({ message, done: done++, total: plan.writes.length + 3 });
  const held = new Map<StateId, Held>();
  const intent: Intent = { title: proposal.title, states: [], trails: plan.trails };
  try {
    step("Locking, and checking for changes");
    for (const id of ids) {
      const state = stateIn(proposal, id);
      held.set(id, { ...state, transaction: await naming(state, state.store.begin(state.reading)) });
    }
    // A lock met after the first write would leave the Apply half done.
    for (const [id, state] of held)
      if (id !== plan.writes[0]?.state) await naming(state, Promise.resolve(state.transaction.expectUnlocked?.()));
    step("Backing up");
    for (const [id, state] of held) {
      state.backup = await backUp(vault, id, state.reading, state.transaction, proposal.title);
      intent.states.push({ id, label: state.label, project: state.project, before: state.backup.snapshot });
    }
    if (proposal.removes) for (const state of held.values()) await naming(state, state.transaction.remove());
    else if (ids.length > 0) await writeJournalled(vault, intent, plan, held, hooks, step);
  } finally {
    await Promise.allSettled([...held.values()].map(({ transaction }) => transaction.end()));
  }

  // The states are safely written. What goes wrong from here on is reported, but is no failure of the Apply.
  step("Written. Recording history");
  const lines = proposal.removes ? [] : [...held.values()].flatMap(backupLine);
  const report = (error: unknown): number => lines.push(`Afterwards: ${toFailure(error).message}`);
  const stored = new Map([...held].flatMap(([id, { stored }]) => (stored ? [[id, stored] as const] : [])));
  if (stored.size > 0) await recordApply(vault, intent, stored).catch(report);
  await proposal.afterwards?.().then((more) => lines.push(...more), report);
  return lines;
}
