import { basename } from "node:path";
import type { Overview, ProjectView, StateView } from "../../../shared/api/overview.ts";
import type { Severity } from "../../../shared/doctor/problem.ts";
import { memoByObject } from "../../../shared/memo.ts";
import { countInstances } from "../../../shared/state/document.ts";
import { tallyOf } from "../../../shared/view/differences.ts";
import { hasWorkspaces } from "../project/workspaces.ts";
import { isActive } from "../runs/run.ts";
import { localSidesOf, problemsOf } from "./problems.ts";
import { isDeletable, isReadOnly, type Project, type Session, type Slot } from "./session.ts";
import { slotsInOrder } from "./slots.ts";
import { type Preview, stagedPreview } from "./staging.ts";

let revisions = 0;
/** A restarted engine must not repeat a revision that the window has seen. */
const engineStart = Date.now();
const revisionOf = memoByObject((_: object): string => `${engineStart}.${++revisions}`);

const talliesOf = memoByObject(({ documents, effects, outputEffects }: Preview) => {
  const differences = [...effects, ...outputEffects];
  return new Map([...documents.keys()].map((state) => [state, tallyOf(differences, state)]));
});

function stateView(session: Session, slot: Slot, preview: Preview): StateView {
  const { store, reading, root, name, label, project, failure, readAt } = slot;
  const count = (severity: Severity): number =>
    problemsOf(slot).filter((problem) => problem.severity === severity).length;
  const shown = preview.documents.get(store.id) ?? reading?.document;
  return {
    id: store.id,
    label,
    name,
    location: store.location,
    project,
    root: root?.setup.key,
    run: slot.run && {
      active: isActive(slot.run),
      awaitsConfirmation: slot.run.status === "waiting",
      version: slot.run.version,
    },
    remote: store.remote,
    selected: root?.root?.selected === name,
    deletable: isDeletable(slot),
    readOnly: isReadOnly(session, slot),
    reading: Boolean(slot.loading),
    encrypted: Boolean(reading?.encrypted),
    hasLock: store.lock !== undefined,
    lock: isActive(slot.run) ? undefined : slot.lock,
    caution: reading?.caution,
    revision: shown ? `${revisionOf(shown)} ${root?.code ? revisionOf(root.code) : ""}` : "",
    summary: reading && {
      exists: reading.exists,
      format: reading.document.format,
      serial: reading.document.serial,
      instances: countInstances(reading.document.resources),
      outputs: reading.document.outputs.size,
      readAt,
    },
    failure: failure ?? (reading?.unwritable ? { code: "refused", message: reading.unwritable } : undefined),
    localSides: localSidesOf(session, slot).map(({ name, path }) => ({ name, path })),
    damaged: shown?.damage !== undefined,
    problems: { errors: count("error"), warnings: count("warning"), notes: count("note") },
    staged: talliesOf(preview).get(store.id),
  };
}

const projectView = ({ path, roots, files, failure }: Project, { slots }: Session): ProjectView => ({
  path,
  name: basename(path),
  failure,
  files: files.filter((id) => slots.has(id)),
  roots: roots.map(({ setup: { key, path }, name, root, states, failure, listFailure, listed, cli }) => ({
    key,
    cli,
    path,
    name,
    states: states.filter((id) => slots.has(id)),
    failure: failure ?? listFailure,
    isListed: listed !== undefined,
    backend: root?.backend.type ?? "",
    hasWorkspaces: root !== undefined && hasWorkspaces(root),
  })),
});

export function overviewOf(session: Session): Overview {
  const { projects, settings, staging, interrupted, warning } = session;
  const preview = stagedPreview(session);
  const [journal] = interrupted;
  return {
    projects: [...projects.values()].map((project) => projectView(project, session)),
    states: Object.fromEntries(slotsInOrder(session).map((slot) => [slot.store.id, stateView(session, slot, preview)])),
    recents: settings.recents,
    staged: {
      steps: staging.steps.map(({ label }) => label),
      redo: staging.undone.at(-1)?.label,
      troubled: preview.troubles.size,
    },
    interrupted: journal && {
      journal: journal.id,
      title: journal.title,
      time: journal.time,
      states: journal.states.map(({ label }) => label),
    },
    warning,
    loading: session.background.progress(),
  };
}
