// An empty state beside a backup that is not. Every real destroy leaves that too, and must raise no alarm.
import { restoreChanges } from "../../changes/restore.ts";
import { countInstances, isEmpty, type StateDocument } from "../../state/document.ts";
import { isOnlyInState } from "../../view/code.ts";
import { plural } from "../../words.ts";
import { type Backup, type Problem, type Surroundings, staging } from "../problem.ts";

/**
 * Terraform raises a local state's serial with each object that it destroys, so one step that takes several is no run
 * of its own. OpenTofu, a remote backend and `state rm` all raise it just once, and there nothing can be told.
 */
function isUnexplained(document: StateDocument, backup: Backup, { cli, code }: Surroundings): boolean {
  const isOfTofu = cli === "tofu" || document.stored.source.layout.newline === "";
  const wanted = backup.document.resources.filter(
    (resource) => resource.mode === "managed" && !(code && isOnlyInState(code, resource)),
  );
  const wentBack = document.serial <= backup.document.serial;
  const isOneStep = !isOfTofu && document.serial === backup.document.serial + 1 && countInstances(wanted) > 1;
  return backup.isOfARun && wanted.length > 0 && (wentBack || isOneStep);
}

export function* emptiedProblems(document: StateDocument, surroundings: Surroundings): Generator<Problem> {
  const { backups, isAbsent } = surroundings;
  const isGone = document.lineage === "";
  const backup = isEmpty(document)
    ? backups.find(({ document: old }) => isGone || old.lineage === document.lineage)
    : undefined;
  const instances = backup ? countInstances(backup.document.resources) : 0;
  if (!backup || instances === 0) return;
  const { serial, lineage } = backup.document;
  const restore = () => [
    { kind: "mend", serial: Math.max(serial, document.serial), lineage } as const,
    ...restoreChanges("", document, backup.document, undefined),
  ];
  const isWiped = isGone && !isAbsent;
  const severity = isWiped ? "error" : isGone || isUnexplained(document, backup, surroundings) ? "warning" : "note";
  yield {
    kind: "emptied",
    severity,
    title: `The state is empty, but ${backup.name} has ${plural(instances, "instance")}`,
    detail: {
      error: "The next run creates everything anew, and overwrites that backup.",
      warning: "Unless they were really destroyed, the next run creates everything anew, and overwrites that backup.",
      note: "That is as it should be after a destroy or a state rm. Otherwise, the next run creates everything anew.",
    }[severity],
    repairs: [staging(`Restore ${backup.name}`, restore, isWiped)],
  };
}
