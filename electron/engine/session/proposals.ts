// What each subject of a review proposes, on the states as they are at this moment.
import type { Subject } from "../../../shared/api/requests.ts";
import type { StateId } from "../../../shared/changes/change.ts";
import { fail } from "../../../shared/failure.ts";
import { CURRENT_FORMAT, isEmpty } from "../../../shared/state/document.ts";
import { plural } from "../../../shared/words.ts";
import type { Proposal } from "../apply/proposal.ts";
import { proposeRecovery } from "../apply/recovery.ts";
import { proposeMerge, proposePull, proposePush } from "../compare/transfers.ts";
import { isHcp } from "../services/hcp/settings.ts";
import { cliForUpgrade } from "../terraform/find-cli.ts";
import { upgradeState } from "../terraform/upgrade.ts";
import { compareNow, comparisonIn, foundSide, resolutionOf } from "./comparison.ts";
import { currentIds, renameInJournal, reopen } from "./reopen.ts";
import { listRemoteWorkspaces, scanRoot } from "./scan-root.ts";
import { isDeletable, type Session, slotOf } from "./session.ts";
import { changesIn, stagedStates } from "./staging.ts";
import { freshState } from "./states.ts";

async function proposeStaged(session: Session): Promise<Proposal> {
  const { steps } = session.staging;
  const [first] = steps;
  if (!first) fail("refused", "Nothing is staged.");
  const open = stagedStates(steps).filter((state) => session.slots.has(state));
  return {
    title: steps.length === 1 ? first.label : `${first.label}, and ${plural(steps.length - 1, "more change")}`,
    action: "Apply",
    states: await Promise.all(open.map((state) => freshState(session, state))),
    changes: changesIn(steps),
    notices: steps.flatMap(({ remarks = [] }) => remarks),
  };
}

async function proposeUpgrade(session: Session, id: StateId): Promise<Proposal> {
  const state = await freshState(session, id);
  const { format } = state.reading.document;
  if (format === CURRENT_FORMAT) fail("refused", `${state.label} has the current format already.`);
  const cli = await cliForUpgrade(state.site?.root.uses);
  return {
    title: `Upgrade ${state.label} from format ${format} with ${cli.kind}`,
    action: "Upgrade",
    states: [state],
    changes: [
      { kind: "replace", state: id, document: await upgradeState(session.vault.home, cli, state.reading.bytes) },
    ],
    notices: [
      "Terraform 0.11 and older cannot read the upgraded state.",
      "The upgrade leaves out child modules' outputs, recorded dependencies, and the tainted objects of format 1.",
    ],
  };
}

async function proposeInitialise(session: Session, id: StateId): Promise<Proposal> {
  const state = await freshState(session, id);
  if (state.reading.exists) fail("refused", `${state.label} has a state already.`);
  return { title: `Initialise ${state.label}`, action: "Initialise", states: [state], changes: [], alsoWrite: [id] };
}

/** A named workspace is deleted. A default one, which no backend lets the CLI delete, is emptied. */
async function proposeDelete(session: Session, id: StateId): Promise<Proposal> {
  const slot = slotOf(session, id);
  const { name, site, root: entry } = slot;
  const project = session.projects.get(slot.project);
  const removes = isDeletable(slot);
  if (removes && site?.root.selected === name)
    fail("refused", `${name} is the selected workspace. Select another one first.`);
  const state = await freshState(session, id);
  const { document } = state.reading;
  if (!removes && isEmpty(document)) fail("refused", `${state.label} is empty already.`);
  return {
    title: `${removes ? "Delete" : "Empty"} ${state.label}`,
    action: removes ? "Delete workspace" : "Empty state",
    states: [state],
    changes: [{ kind: "replace", state: id, document: { ...document, resources: [], outputs: new Map() } }],
    removes,
    notices:
      removes && site && isHcp(site.root.backend)
        ? [
            "The workspace's variables, settings, runs and earlier state versions are deleted with it, and are in no backup.",
          ]
        : [],
    mustType: isEmpty(document) && !(site && isHcp(site.root.backend)) ? undefined : name,
    afterwards: async () => {
      if (project && entry)
        await scanRoot(session, project, entry).then(() => listRemoteWorkspaces(session, project, entry));
      return removes && state.reading.exists
        ? [`To get it back, create a workspace named ${name} again and open its History.`]
        : [];
    },
  };
}

async function proposeTransfer(session: Session, kind: "merge" | "push" | "force-push" | "pull"): Promise<Proposal> {
  const { vault } = session;
  const comparison = await compareNow(session, comparisonIn(session));
  const { pairing, request } = comparison;
  const archive = foundSide(session, request) !== undefined;
  if (kind === "pull") return proposePull(vault, pairing);
  if (kind === "push") return proposePush(vault, pairing, { force: false, archive });
  if (kind === "force-push")
    return { ...proposePush(vault, pairing, { force: true, archive }), mustType: slotOf(session, request.state).name };
  const { changes, undecided } = resolutionOf(comparison);
  if (undecided.size > 0) {
    fail(
      "changed",
      `${pairing.remote.label} has moved on. Your decisions are kept; ${plural(undecided.size, "new difference needs", "new differences need")} one.`,
    );
  }
  return proposeMerge(vault, pairing, changes(), archive);
}

async function proposeSettling(session: Session, id: string, direction: "finish" | "roll-back"): Promise<Proposal> {
  const stored =
    session.interrupted.find((journal) => journal.id === id) ?? fail("not-found", "That Apply has been settled.");
  const journal = renameInJournal(stored, await currentIds(session, stored.states));
  return proposeRecovery(session.vault, journal, direction, async (state) => (await reopen(session, state)).store);
}

export async function propose(session: Session, subject: Subject): Promise<Proposal> {
  switch (subject.kind) {
    case "staged":
      return proposeStaged(session);
    case "upgrade":
      return proposeUpgrade(session, subject.state);
    case "initialise":
      return proposeInitialise(session, subject.state);
    case "delete":
      return proposeDelete(session, subject.state);
    case "upload":
      return (await import("./uploads.ts")).proposeUpload(session, subject);
    case "finish":
    case "roll-back":
      return proposeSettling(session, subject.journal, subject.kind);
    default:
      return proposeTransfer(session, subject.kind);
  }
}
