// Problems of the document as a whole.
import { concat } from "../../json/slice.ts";
import { decode } from "../../json/text.ts";
import { childOf, treeAt } from "../../json/tree.ts";
import type { StateDocument } from "../../state/document.ts";
import { outputFault } from "../../state/output-type.ts";
import { writeState } from "../../state/write.ts";
import { type Problem, staging } from "../problem.ts";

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

const VERSION = /^(v?\d+(\.\d+)*(-?[A-Za-z~-][\w.~-]*|-[\w.~-]+)?(\+[\w.~-]+)?)?$/;

function* unreadableVersion(document: StateDocument): Generator<Problem> {
  if (VERSION.test(document.terraformVersion)) return;
  const cleared = (): string => decode(concat(writeState({ ...document, terraformVersion: "" })));
  yield {
    kind: "malformed-field",
    severity: "error",
    title: "terraform_version is not a version",
    detail: "Terraform refuses the state. The next run records its own version again.",
    repairs: [staging("Clear it", () => [{ kind: "mend", text: cleared() }])],
  };
}

export function* wholeProblems(document: StateDocument): Generator<Problem> {
  yield* unreadableVersion(document);
  yield* checkResults(document);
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
