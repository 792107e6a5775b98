// Runs a migration without the window: all of its actions are applied, or none.
import type { CliKind } from "../../../shared/api/overview.ts";
import { replayChanges } from "../../../shared/changes/replay.ts";
import { FailureError, fail, toFailure } from "../../../shared/failure.ts";
import { applyPlan } from "../apply/apply.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { effectLines, type OpenState, type Proposal, planProposal, stateIn } from "../apply/proposal.ts";
import { proposeRecovery } from "../apply/recovery.ts";
import { readSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import { locateState } from "../locate.ts";
import { prove } from "../proof/prove.ts";
import { migrationChanges } from "./changes.ts";
import { type MigrationEnd, readMigration } from "./read-migration.ts";

async function rollBack(vault: Vault, proposal: Proposal, cause: unknown): Promise<never> {
  const journal = (await interruptedJournals(vault)).find(({ states }) =>
    states.some(({ id }) => id === proposal.states[0]?.store.id),
  );
  if (!journal) throw cause;
  try {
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

/** Folders are relative to the current one, as they are for tfmigrate. */
export async function migrate(
  vault: Vault,
  path: string,
  options: { dryRun?: boolean; cli?: CliKind },
  say: (lines: string[]) => void,
): Promise<void> {
  const migration = await readMigration(path);
  const open = ({ dir, workspace }: MigrationEnd): Promise<OpenState> =>
    locateState(vault, dir, { workspace, cli: options.cli });
  const from = await open(migration.from);
  const to = migration.to === migration.from ? from : await open(migration.to);
  const states = from.store.id === to.store.id ? [from] : [from, to];
  const proposal: Proposal = { title: `Migration ${migration.name}`, action: "Apply", states, changes: [] };
  proposal.changes = await migrationChanges(
    migration,
    replayChanges((id) => stateIn(proposal, id).reading.document, []),
    from,
    to,
    vault.home,
  );

  const plan = await planProposal(proposal, (await readSettings(vault.home)).readOnly);
  say([...effectLines(proposal, plan), ...plan.notices]);
  if (proposal.changes.length === 0) fail("refused", "No action of this migration matches anything in the state.");
  if (plan.faults[0]) fail("refused", `${stateIn(proposal, plan.faults[0].state).label}: ${plan.faults[0].message}`);

  const checked = states.filter((state) => !(state === from ? migration.from : migration.to).skipPlan);
  const proofs = (await prove(checked, plan, { home: vault.home })).states;
  for (const { label, failure } of proofs)
    if (failure)
      throw new FailureError({
        ...failure,
        code: failure.code === "cli-unclear" ? failure.code : "refused",
        message: `${label} could not be planned. ${failure.message}`,
      });
  // As for tfmigrate, what was pending already counts too: it may be a move that the migration forgot.
  const planned = proofs.flatMap(({ label, caused, intended, pending }) =>
    [...caused, ...intended, ...pending].map(({ address, note }) => `${label}: ${address}: ${note}`),
  );
  say(planned);
  if (planned.length > 0 && !migration.force)
    fail("refused", "The plan is not clean, so nothing was written. `force = true` applies it regardless.");
  if (options.dryRun) return say(["Dry run: nothing was written."]);

  const lines = await applyPlan(vault, proposal, plan).catch((error) =>
    toFailure(error).code === "interrupted" ? rollBack(vault, proposal, error) : Promise.reject(error),
  );
  say([...lines, `Done: ${proposal.title}.`]);
}
