// What is open and how it stands. The engine sends all of it whenever any of it changes.
import type { StateId } from "../changes/change.ts";
import type { Failure, LockHolder } from "../failure.ts";

export type CliKind = "terraform" | "tofu";

export interface Tally {
  added: number;
  changed: number;
  removed: number;
}

export interface StateSummary {
  exists: boolean;
  format: number;
  serial: number;
  instances: number;
  outputs: number;
  readAt: number;
}

export interface LocalSide {
  name: string;
  path: string;
}

export interface StateView {
  id: StateId;
  /** `network / prod`, or a file's name. */
  label: string;
  /** The workspace's or the file's name. */
  name: string;
  location: string;
  project: string;
  /** The key of its root. */
  root?: string;
  remote: boolean;
  /** The workspace that Terraform would use. */
  selected: boolean;
  deletable: boolean;
  readOnly: boolean;
  reading: boolean;
  encrypted: boolean;
  /** Whether its backend locks at all. */
  hasLock: boolean;
  /** Who held its lock when it was last read, where the backend tells. */
  lock?: LockHolder;
  caution?: string;
  /** Differs whenever the rows might. */
  revision: string;
  /** Of the last good read, which stays on show if a later one fails. */
  summary?: StateSummary;
  failure?: Failure;
  localSides: LocalSide[];
  staged?: Tally;
  /** The file cannot be loaded as it is, and what is shown was recovered from it. */
  damaged: boolean;
  problems: { errors: number; warnings: number; notes: number };
  /** `version` differs whenever there is more to show. */
  run?: { active: boolean; awaitsConfirmation: boolean; version: number };
}

export interface LockView {
  holder?: LockHolder;
  /** Set where the lock cannot be forced: what works instead. */
  advice?: string;
}

export interface Loading {
  done: number;
  total: number;
}

export interface RootView {
  /** Tells a root from its targets, which share its path. */
  key: string;
  path: string;
  name: string;
  backend: string;
  hasWorkspaces: boolean;
  /** Its backend has named its workspaces. */
  isListed: boolean;
  /** Such as "OpenTofu 1.11.5", once it has been run. */
  cli?: string;
  states: StateId[];
  failure?: Failure;
}

export interface ProjectView {
  path: string;
  name: string;
  roots: RootView[];
  files: StateId[];
  failure?: Failure;
}

export interface StagedView {
  steps: string[];
  redo?: string;
  troubled: number;
}

export interface InterruptedView {
  journal: string;
  title: string;
  time: number;
  states: string[];
}

export interface Overview {
  projects: ProjectView[];
  states: Record<StateId, StateView>;
  recents: string[];
  staged: StagedView;
  interrupted?: InterruptedView;
  /** About the data folder, such as a key that is unavailable. */
  warning?: string;
  /** Backends that are being read in the background. */
  loading?: Loading;
}
