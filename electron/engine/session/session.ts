// All that the engine holds on behalf of the window.
import type { Requests } from "../../../shared/api/requests.ts";
import type { Progress, TextPair } from "../../../shared/api/review.ts";
import type { StateId, Step } from "../../../shared/changes/change.ts";
import type { Plan } from "../../../shared/changes/plan.ts";
import type { Problem } from "../../../shared/doctor/problem.ts";
import { type Failure, fail, type LockHolder } from "../../../shared/failure.ts";
import type { MergeEntry } from "../../../shared/reconcile/merge.ts";
import type { Decision } from "../../../shared/reconcile/resolve.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { Code } from "../../../shared/view/code.ts";
import type { Journal } from "../apply/journal.ts";
import type { Proposal } from "../apply/proposal.ts";
import type { NamedAncestor } from "../compare/ancestor.ts";
import type { Pairing } from "../compare/sides.ts";
import { type Settings, updateSettings } from "../data/settings.ts";
import type { Vault } from "../data/vault.ts";
import type { Root } from "../project/root.ts";
import type { Setup } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { DEFAULT_WORKSPACE, hasWorkspaces } from "../project/workspaces.ts";
import type { Run } from "../runs/run.ts";
import { isAmong, type Reading, type Store } from "../stores/store.ts";
import type { Background } from "./background.ts";

/** A state in the sidebar, read or not. */
export interface Slot {
  name: string;
  label: string;
  project: string;
  root?: RootEntry;
  site?: Site;
  /** The latest, finished or not. */
  run?: Run;
  store: Store;
  /** The last good one. */
  reading?: Reading;
  readAt: number;
  /** A local file's stamp when it was last read. */
  stamp?: string;
  failure?: Failure;
  loading?: Promise<void>;
  stopLoading?: AbortController;
  /** Who held its lock when it was last read. */
  lock?: LockHolder;
  /** Its own problems, and what they were found in. */
  examined?: { basis: unknown[]; problems: Problem[] };
  /** Problems that it has together with another state. */
  shared?: Problem[];
  seenInOutput?: Problem[];
}

export interface RootEntry {
  setup: Setup;
  /** The name and version of its CLI, once that has been run. */
  cli?: string;
  /** Read when one of its states is first shown. */
  code?: { value: Code | undefined; signature: string };
  name: string;
  root?: Root;
  failure?: Failure;
  /** A remote backend's workspaces, once it has been asked. */
  listed?: string[];
  /** It is asked once by itself, and again only when the user does something that might change the answer. */
  isAsked?: boolean;
  /** Shown where there is no default workspace to show it. */
  listFailure?: Failure;
  /** Only its failure is shown: an earlier one may have had other settings. */
  latestListing?: Promise<string[]>;
  scanning?: Promise<void>;
  preparing?: Promise<void>;
  states: StateId[];
}

export interface Project {
  /** A folder, a state file opened alone, or a Kubernetes namespace. */
  path: string;
  failure?: Failure;
  roots: RootEntry[];
  files: StateId[];
}

export interface Staging {
  steps: readonly Step[];
  undone: readonly Step[];
}

export interface OpenComparison {
  request: Requests["compare"];
  pairing: Pairing;
  /** The user's own choice, which may be to have none. */
  chosen?: { ancestor: NamedAncestor | undefined };
  entries: MergeEntry[];
  decisions: Map<string, Decision>;
  /** As of the last resolution. */
  clashing?: ReadonlySet<MergeEntry>;
  /** The remote side as it was first read. */
  firstRemote?: StateDocument;
}

export interface Session {
  vault: Vault;
  settings: Settings;
  projects: Map<string, Project>;
  slots: Map<StateId, Slot>;
  staging: Staging;
  /** Those that can still be cancelled. */
  stagingRequests: Set<AbortController>;
  /** Set while a step is being staged, which a large one is with pauses. */
  stepUnderWay?: Promise<void>;
  interrupted: Journal[];
  comparison?: OpenComparison;
  /** The very request that the window has open or is waiting for. */
  wantedComparison?: OpenComparison["request"];
  review?: {
    id: string;
    proposal: Proposal;
    plan: Plan;
    isStaged: boolean;
    isProven: boolean;
    /** Set once it is being applied. */
    stop?: AbortController;
    planned?: { roots: Root[]; fingerprint: string };
  };
  planning?: AbortController;
  examining?: Promise<void>;
  /** Recent lists of differences, each able to print one of its items. */
  listings: Map<string, { owner?: StateId; pair(item: number): TextPair }>;
  background: Background;
  /** Each is a sentence that the user has read and confirmed. */
  acceptedExposures: Set<string>;
  applying: boolean;
  warning?: string;
  /** Tells the window that the overview is different. */
  changed(): void;
  progressed(progress: Progress): void;
}

export const slotOf = ({ slots }: Session, state: StateId): Slot =>
  slots.get(state) ?? fail("not-found", "That state is no longer open.");

export const labelIn =
  ({ slots }: Session) =>
  (state: StateId): string =>
    slots.get(state)?.label ?? "a closed state";

/** No backend lets the CLI delete its default workspace. */
export const isDeletable = ({ site }: Slot): boolean =>
  site !== undefined && site.workspace !== DEFAULT_WORKSPACE && hasWorkspaces(site.root);

export const isReadOnly = ({ settings }: Session, { store }: Slot): boolean => isAmong(store, settings.readOnly);

export function expectWritable(session: Session, slot: Slot): void {
  if (isReadOnly(session, slot)) fail("refused", `${slot.label} is marked read-only.`);
}

export async function changeSettings(
  session: Session,
  update: (settings: Settings) => Partial<Settings>,
): Promise<void> {
  session.settings = await updateSettings(session.vault.home, update);
  session.changed();
}
