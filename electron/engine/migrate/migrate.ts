// Runs a migration without the window: all of its actions are applied, or none.
import type { CliKind } from "../../../shared/api/overview.ts";
import type { StateProof } from "../../../shared/api/plans.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import { replayChanges } from "../../../shared/changes/replay.ts";
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { applyPlan } from "../apply/apply.ts";
import { expectAccepted, exposuresIn } from "../apply/exposure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { effectLines, type OpenState, type Proposal, planProposal, stateIn, storeNotices } from "../apply/proposal.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { locateState } from "../locate.ts";
import { prove } from "../proof/prove.ts";
import { migrationChanges } from "./changes.ts";
import { initRoot } from "./init-root.ts";
import { type Migration, type MigrationEnd, readMigration } from "./read-migration.ts";

async function rollBack(vault: Vault, proposal: Proposal, cause: unknown): Promise<never> {
  const journal = (await interruptedJournals(vault)).find(({ states }) =>
    states.some(({ id }) => id === proposal.states[0]?.store.id),
  );
  // Taking the objects back out of one state would lose them if their removal from the other landed after all.
  if (!journal || toFailure(cause).mayYetLand) throw cause;
  try {
    const { proposeRecovery } = await import("../apply/recovery.ts");
    const recovery = await proposeRecovery(vault, journal, "roll-back", async ({ id }) => stateIn(proposal, id).store);
    await applyPlan(vault, recovery, await planProposal(recovery, []));
  } catch {
    throw cause;
  }
  const failure = toFailure(cause);
  throw new FailureError({
    ...failure,
    message: failure.message.replace(/Nothing is lost: .*/, "That has been rolled back, so no action is applied."),
  });
}

interface Options {
  dryRun?: boolean;
  plaintext?: boolean;
  cli?: CliKind;
}

interface Prepared {
  proposal: Proposal;
  plan: Plan;
  /** What it would do to the states. */
  lines: string[];
  proofs: StateProof[];
}

/** Writes nothing. A failure that belongs to a root has that root's folder as its `state`. */
async function prepare(vault: Vault, migration: Migration, { cli, plaintext }: Options): Promise<Prepared> {
  const inRoot =
    ({ dir }: MigrationEnd) =>
    (error: unknown): never => {
      throw new FailureError({ ...toFailure(error), state: dir });
    };
  const open = (end: MigrationEnd): Promise<OpenState> =>
    locateState(vault, end.dir, { workspace: end.workspace, cli }).catch(inRoot(end));
  const from = await open(migration.from);
  const to = migration.to === migration.from ? from : await open(migration.to);
  const states = from.store.id === to.store.id ? [from] : [from, to];
  const endOf = (state: StateId): MigrationEnd => (state === from.store.id ? migration.from : migration.to);

  const proposal: Proposal = { title: `Migration ${migration.name}`, action: "Apply", states, changes: [] };
  const replay = replayChanges((id) => stateIn(proposal, id).reading.document, []);
  const { changes, remarks } = await migrationChanges(migration, replay, from, to, vault.home).catch(
    inRoot(migration.from),
  );
  proposal.changes = changes;
  expectAccepted(exposuresIn(proposal), () => plaintext);
  const plan = await planProposal(proposal, (await readSettings(vault.home)).readOnly);
  if (plan.faults[0]) fail("refused", `${stateIn(proposal, plan.faults[0].state).label}: ${plan.faults[0].message}`);

  const checked = states.filter(({ store }) => !endOf(store.id).skipPlan);
  const proofs = (await prove(checked, plan, { home: vault.home })).states;
  for (const { state, label, failure } of proofs) {
    if (!failure) continue;
    const code = failure.code === "cli-unclear" || failure.code === "init-required" ? failure.code : "refused";
    const message = `${label} could not be planned. ${failure.message}`;
    throw new FailureError({ ...failure, code, message, state: endOf(state).dir });
  }
  return {
    proposal,
    plan,
    proofs,
    lines: [...effectLines(proposal, plan), ...storeNotices(proposal, plan), ...plan.notices, ...remarks],
  };
}

/** Folders are relative to the current one, as they are for tfmigrate. */
export async function migrate(
  vault: Vault,
  path: string,
  options: Options,
  say: (lines: string[]) => void,
): Promise<void> {
  const migration = await readMigration(path);
  // tfmigrate always runs init. Running it only where it is missed keeps local migrations free of any CLI.
  const prepareWithInit = (initialised: readonly string[]): Promise<Prepared> =>
    prepare(vault, migration, options).catch(async (error) => {
      const { code, state: dir } = toFailure(error);
      if (code !== "init-required" || dir === undefined || initialised.includes(dir)) throw error;
      say([`Running init in ${dir}.`]);
      await initRoot(vault.home, dir, options.cli);
      return prepareWithInit([...initialised, dir]);
    });
  const { proposal, plan, proofs, lines: effects } = await prepareWithInit([]);

  // As for tfmigrate, what was pending already counts too: it may be a move that the migration forgot.
  const planned = proofs.flatMap(({ label, caused, intended, pending }) =>
    [...caused, ...intended, ...pending].map(({ address, note }) => `${label}: ${address}: ${note}`),
  );
  say([...effects, ...planned]);
  if (planned.length > 0 && !migration.force)
    fail("refused", "The plan is not clean, so nothing was written. `force = true` applies it regardless.");
  if (options.dryRun) return say(["Dry run: no state was written."]);

  const lines = await applyPlan(vault, proposal, plan).catch((error) =>
    toFailure(error).code === "interrupted" ? rollBack(vault, proposal, error) : Promise.reject(error),
  );
  say([...lines, `Done: ${proposal.title}.`]);
}
