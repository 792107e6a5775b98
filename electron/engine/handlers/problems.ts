import type { ProblemView } from "../../../shared/api/problems.ts";
import { utf8OfDamaged } from "../../../shared/doctor/damage/encoding.ts";
import { changesFor } from "../../../shared/doctor/examine.ts";
import { fail } from "../../../shared/failure.ts";
import { decode, encode } from "../../../shared/json/text.ts";
import { CURRENT_FORMAT, countInstances } from "../../../shared/state/document.ts";
import { readState } from "../../../shared/state/read.ts";
import { plural } from "../../../shared/words.ts";
import { removeStaleLock } from "../doctor/fix.ts";
import { noteOutput } from "../session/cli-output.ts";
import { examineSoon, isExamined, problemsOf } from "../session/problems.ts";
import { type Session, type Slot, slotOf } from "../session/session.ts";
import { stage } from "../session/staging.ts";
import { commitRequest } from "../session/staging-request.ts";
import { load, loadedState } from "../session/states.ts";
import type { Handlers } from "./handlers.ts";

/** Monaco degrades beyond this. */
const LARGEST_TEXT = 20 << 20;
const MOST_SHOWN = 200;

async function currentProblems(session: Session, slot: Slot) {
  await load(session, slot);
  for (let tries = 0; tries < 5 && !isExamined(session, slot); tries++) await examineSoon(session, 0);
  return problemsOf(slot);
}

export const problemHandlers = {
  async problems(session, { state }) {
    const problems = await currentProblems(session, slotOf(session, state));
    const views = problems.slice(0, MOST_SHOWN).map(
      ({ repairs, ...problem }): ProblemView => ({
        ...problem,
        repairs: repairs.map((repair) => ({
          label: repair.label,
          kind: repair.kind,
          local: "local" in repair ? repair.local : undefined,
          path: "path" in repair ? repair.path : undefined,
        })),
      }),
    );
    return { problems: views, total: problems.length };
  },

  /** Named by its words, so that it cannot be mistaken for another once the list has changed. */
  async repair(session, { state, title, label }) {
    const slot = slotOf(session, state);
    const problem = (await currentProblems(session, slot)).find(
      (each) => each.title === title && each.repairs.some((offered) => offered.label === label),
    );
    const repair =
      problem?.repairs.find((each) => each.label === label) ?? fail("changed", "That problem is no longer as it was.");
    if (repair.kind === "unlock") {
      const locked = await loadedState(session, state);
      commitRequest(session);
      await removeStaleLock(locked);
      slot.examined = undefined;
      session.changed();
    }
    if (repair.kind !== "stage") return;
    const { document } = (await loadedState(session, state)).reading;
    // The review's diff starts from what was recovered, and so cannot show it.
    const recovered = `Recovered from the damaged file: ${plural(countInstances(document.resources), "instance")} and ${plural(document.outputs.size, "output")}. Any changes listed come on top of these.`;
    const actions = repair.actions();
    const isRewrite = document.damage && actions.some(({ kind }) => kind === "mend");
    await stage(session, {
      label: `Repair “${title}”`,
      changes: changesFor(state, actions),
      indivisible: true,
      remarks: [`${label}.`, isRewrite ? recovered : undefined, problem?.unrecoverable].filter(
        (text) => text !== undefined,
      ),
    });
    slot.seenInOutput = slot.seenInOutput?.filter((other) => other !== problem);
  },

  explainOutput: (session, { state, text }) => noteOutput(session, slotOf(session, state), text),

  /** Unmasked: nothing can tell the secrets in text that does not parse. */
  async revealText(session, { state }) {
    const { bytes, recovery, document } = (await loadedState(session, state)).reading;
    if (!recovery || !document.damage) fail("refused", "Only a damaged file is edited as text.");
    if (bytes.length > LARGEST_TEXT) fail("refused", `The file is too large to edit here. ${recovery.cause}`);
    const isOuter = !recovery.layers.includes("chunk-framing");
    return {
      text: decode(utf8OfDamaged(bytes)),
      line: isOuter ? Number(/line (\d+)/.exec(recovery.cause)?.[1] ?? 1) : 1,
      basis: document.damage,
    };
  },

  async stageText(session, { state, text, basis }) {
    if ((await loadedState(session, state)).reading.document.damage !== basis)
      fail("changed", "The file has changed since you opened it.");
    if (!text.trim() || readState(encode(text)).format < CURRENT_FORMAT)
      fail("refused", "That is not a state in the current format.");
    await stage(session, { label: "Repair by hand", changes: [{ kind: "mend", state, text }], indivisible: true });
  },
} satisfies Partial<Handlers>;
