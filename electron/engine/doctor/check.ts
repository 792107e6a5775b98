// `statecraft check`: examines every state under a path and, if asked, repairs what needs no decision.
import { problemsInOutput } from "../../../shared/doctor/checks/schema.ts";
import { twinProblems } from "../../../shared/doctor/checks/twins.ts";
import { bySeverity, type Problem } from "../../../shared/doctor/problem.ts";
import { toFailure } from "../../../shared/failure.ts";
import { interruptedJournals } from "../apply/journal.ts";
import { proposeRecovery } from "../apply/recovery.ts";
import type { Vault } from "../data/vault.ts";
import { readCode } from "../project/code.ts";
import { readRoot } from "../project/root.ts";
import { localFileStore } from "../stores/local-file.ts";
import { type Examination, examineState, surroundingsOf, unreadableProblem } from "./examine-state.ts";
import { type Found, findStates } from "./find-states.ts";
import { carryOut, fixContent, mergeStray, removeStaleLock } from "./fix.ts";
import { holdersOf, unrelatedNeighbours } from "./neighbours.ts";
import { readAnyway } from "./read-anyway.ts";

export interface Finding extends Omit<Problem, "repairs" | "target"> {
  state: string;
  fixed: boolean;
  /** What the window offers. */
  repairs: string[];
}

const findingOf = (state: string, { repairs, target: _, ...problem }: Problem, fixed = false): Finding => ({
  state,
  ...problem,
  fixed,
  repairs: repairs.map(({ label }) => label),
});

async function prepare(vault: Vault, found: Found): Promise<Examination> {
  const reading = await readAnyway(vault, found.store);
  const root = found.site && (await readRoot(found.site.root));
  // A stray file concerns the selected workspace, and any that shares its lineage.
  const isSelected = root?.selected === found.site?.workspace;
  const sides =
    root?.localSides.filter(({ lineage }) => isSelected || (reading.exists && lineage === reading.document.lineage)) ??
    [];
  return { state: { ...found, reading }, document: reading.document, sides, code: root && (await readCode(root)) };
}

async function settleInterruptions(vault: Vault, states: readonly Found[], fix: boolean): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const journal of await interruptedJournals(vault)) {
    const own = states.find(({ store }) => journal.states.some(({ id }) => id === store.id));
    if (!own) continue;
    const storeOf = async ({ id }: { id: string }) =>
      states.find(({ store }) => store.id === id)?.store ??
      (id.startsWith("file:") ? localFileStore(id.slice(5)) : Promise.reject());
    const recovery = fix ? await proposeRecovery(vault, journal, "finish", storeOf).catch(() => undefined) : undefined;
    const fixed = Boolean(
      recovery?.isUntouched &&
        (await carryOut(vault, recovery).then(
          () => true,
          () => false,
        )),
    );
    const detail = "An object may be in two states. Do not run Terraform on them until it is finished or rolled back.";
    findings.push({
      state: own.label,
      kind: "interrupted",
      severity: "error",
      title: `An Apply was interrupted: ${journal.title}`,
      detail,
      fixed,
      repairs: ["Finish", "Roll back"],
    });
  }
  return findings;
}

async function fixState(vault: Vault, found: Found, findings: Finding[]): Promise<void> {
  for (const problem of await fixContent(vault, await prepare(vault, found)))
    findings.push(findingOf(found.label, problem, true));
  for (const problem of await examineState(vault, await prepare(vault, found))) {
    const repair = problem.repairs.find(({ automatic }) => automatic);
    if (repair?.kind !== "unlock" && (repair?.kind !== "compare" || repair.local.kind !== "file")) continue;
    const examination = await prepare(vault, found);
    const isFixed =
      repair.kind === "compare" && repair.local.kind === "file"
        ? await mergeStray(vault, examination, repair.local.path)
        : await removeStaleLock(examination.state).then(() => true);
    if (isFixed) findings.push(findingOf(found.label, problem, true));
  }
}

/** `output` is what a CLI printed, if the user has that. */
export async function check(vault: Vault, path: string, { fix = false, output = "" }): Promise<Finding[]> {
  const { states, skipped } = await findStates(vault, path);
  const findings = await settleInterruptions(vault, states, fix);
  for (const { label, failure } of skipped) {
    findings.push(
      findingOf(label, {
        kind: "unchecked",
        severity: failure.code === "untrusted" ? "note" : "warning",
        title: "This root was not checked",
        detail: failure.message,
        repairs: [],
      }),
    );
  }

  const examined: Examination[] = [];
  for (const found of states) {
    const report = (problems: Iterable<Problem>): void =>
      void findings.push(...[...problems].map((problem) => findingOf(found.label, problem)));
    try {
      let examination = await prepare(vault, found);
      let problems = await examineState(vault, examination);
      if (fix && problems.some(({ repairs }) => repairs.some(({ automatic }) => automatic))) {
        await fixState(vault, found, findings).catch((error) =>
          report([
            {
              kind: "unfixed",
              severity: "error",
              title: "A repair could not be written",
              detail: toFailure(error).message,
              repairs: [],
            },
          ]),
        );
        examination = await prepare(vault, found);
        problems = await examineState(vault, examination);
      }
      const fromOutput = output
        ? [...problemsInOutput(output, examination.document, await surroundingsOf(vault, examination, true))]
        : [];
      report([...problems, ...fromOutput.filter(({ title }) => !problems.some((known) => known.title === title))]);
      examined.push(examination);
    } catch (error) {
      report([
        unreadableProblem(toFailure(error)),
        ...problemsInOutput(toFailure(error).message + output, undefined, { backups: [] }),
      ]);
    }
  }

  const labels = new Map(states.map(({ store, label }) => [store.id, label]));
  for (const found of [...twinProblems(holdersOf(examined)), ...unrelatedNeighbours(examined)])
    if (found) findings.push(findingOf(labels.get(found[0]) ?? "", found[1]));
  return findings.sort(bySeverity);
}
