import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Exported } from "../../../shared/api/plans.ts";
import type { ExportFormat } from "../../../shared/api/requests.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { planChanges } from "../../../shared/changes/plan.ts";
import { exportBlocks } from "../../../shared/export/blocks.ts";
import type { ExportedState } from "../../../shared/export/input.ts";
import { exportScript } from "../../../shared/export/script.ts";
import { exportTfmigrate } from "../../../shared/export/tfmigrate.ts";
import { fail } from "../../../shared/failure.ts";
import { expectAccepted, wordExposure } from "../apply/exposure.ts";
import { exportedRoot } from "../session/exported-root.ts";
import { type Session, slotOf } from "../session/session.ts";
import { copiesFor } from "../session/shown.ts";
import { baseIn, changesIn, stagedStates } from "../session/staging.ts";
import type { Handlers } from "./handlers.ts";

const EXPORTS = { blocks: exportBlocks, script: exportScript, tfmigrate: exportTfmigrate };

async function exportCode(session: Session, format: ExportFormat): Promise<Exported> {
  const { steps } = session.staging;
  const states = stagedStates(steps);
  const first = states[0] ?? fail("refused", "Nothing is staged.");
  const changes = changesIn(steps);
  const plan = planChanges(baseIn(session), changes, { newLineage: () => "" });
  if (plan.troubles.size > 0)
    fail("refused", "Some staged changes no longer fit their state. Settle them in the review first.");

  const { project } = slotOf(session, first);
  // A new root shows no sign of a CLI yet, and takes that of the one that it is split from.
  const usual = states.map((state) => slotOf(session, state).site?.root.uses).find(Boolean);
  const exported = new Map<StateId, ExportedState>();
  for (const state of states) {
    const { label, site, reading } = slotOf(session, state);
    if (format === "script" && reading?.encrypted)
      expectAccepted([wordExposure(label, "the copy of it that the script makes")], (text) =>
        session.acceptedExposures.has(text),
      );
    exported.set(state, {
      label,
      base: baseIn(session)(state),
      root: site && (await exportedRoot(site, project, usual)),
    });
  }
  const stateOf = (state: StateId) => exported.get(state) as ExportedState;
  return EXPORTS[format]({ changes, plan, stateOf, isCopy: copiesFor(session, first) });
}

export const codeHandlers = {
  exportCode: (session, { format }) => exportCode(session, format),

  async saveCode(session, { format, folder }) {
    const { files } = await exportCode(session, format);
    const taken = files.find(({ name }) => existsSync(join(folder, name)));
    if (taken) fail("occupied", `${join(folder, taken.name)} exists, and an export never overwrites a file.`);
    for (const { name, text } of files)
      await writeFile(join(folder, name), text, { flag: "wx", mode: format === "script" ? 0o777 : 0o666 });
  },
} satisfies Partial<Handlers>;
