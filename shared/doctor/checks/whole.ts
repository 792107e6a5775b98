// Problems of the document as a whole.
import { restoreChanges } from "../../changes/restore.ts";
import { childOf, treeAt } from "../../json/tree.ts";
import { countInstances, isEmpty, type StateDocument } from "../../state/document.ts";
import { outputFault } from "../../state/output-type.ts";
import { plural } from "../../words.ts";
import { type Problem, type Surroundings, staging } from "../problem.ts";

function* checkResults({ stored: { checkList }, checksCleared }: StateDocument): Generator<Problem> {
  const checks = checkList && !checksCleared ? treeAt(checkList.source.bytes, checkList.start).children : [];
  const kinds = new Set(checks.map((check) => childOf(check, "object_kind")?.text ?? ""));
  const isOdd =
    [...kinds].some((kind) => !/^(resource|output|check|var)$/.test(kind)) ||
    checks.some((check) => childOf(check, "config_addr")?.text.includes("["));
  if (!isOdd && !kinds.has("var")) return;
  yield {
    kind: "check-results",
    severity: isOdd ? "warning" : "note",
    title: "Some check results are refused by older versions",
    detail: "That includes roots that read this one through terraform_remote_state. The next apply records them again.",
    repairs: [staging("Clear the check results", () => [{ kind: "clear-checks" }], isOdd)],
  };
}

function* emptied(document: StateDocument, { backups, isAbsent }: Surroundings): Generator<Problem> {
  const isGone = document.lineage === "";
  const backup = isEmpty(document)
    ? backups.find(({ document: old }) => isGone || old.lineage === document.lineage)
    : undefined;
  const instances = backup ? countInstances(backup.document.resources) : 0;
  if (!backup || instances === 0) return;
  const { serial, lineage } = backup.document;
  // A real destroy raises the serial as it goes, so it seldom empties several resources in one step.
  const isSudden = document.serial <= serial + 1 && instances > 1;
  const restore = () => [
    { kind: "mend", serial: Math.max(serial, document.serial), lineage } as const,
    ...restoreChanges("", document, backup.document, undefined),
  ];
  yield {
    kind: "emptied",
    severity: isGone && !isAbsent ? "error" : isGone || isSudden ? "warning" : "note",
    title: `The state is empty, but ${backup.name} has ${plural(instances, "instance")}`,
    detail: `${isGone && !isAbsent ? "The" : "Unless they were really destroyed, the"} next run creates everything anew, and overwrites that backup.`,
    repairs: [staging(`Restore ${backup.name}`, restore, isGone && !isAbsent)],
  };
}

export function* wholeProblems(document: StateDocument, surroundings: Surroundings): Generator<Problem> {
  yield* checkResults(document);
  yield* emptied(document, surroundings);
  for (const [name, output] of document.outputs) {
    const fault = outputFault(output);
    const remove = staging("Remove it; the next apply records it again", () => [{ kind: "put-output", name }]);
    if (fault)
      yield {
        kind: "malformed-field",
        severity: "error",
        title: `output.${name} is malformed`,
        detail: `Terraform may refuse the state: ${fault}.`,
        repairs: [remove],
      };
  }
}
