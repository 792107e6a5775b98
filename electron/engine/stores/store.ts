import type { StateId } from "../../../shared/changes/change.ts";
import type { Recovery } from "../../../shared/doctor/damage/recover.ts";
import type { LockHolder } from "../../../shared/failure.ts";
import type { StateDocument } from "../../../shared/state/document.ts";
import type { Chunks } from "../chunks.ts";

export interface Reading {
  bytes: Uint8Array;
  /** Blank where no state exists yet. */
  document: StateDocument;
  exists: boolean;
  /** What the backend holds, where that is in reach and is not `bytes`, as with an encrypted state. */
  original?: Uint8Array;
  /** OpenTofu keeps it encrypted, so it is not put anywhere in plain text unasked. */
  encrypted?: boolean;
  /** Its root is set to write plain text, whatever is stored now. */
  savesPlain?: boolean;
  /** The backend's own name for this version. */
  versionId?: string;
  /** Why it should not be taken for what it seems. */
  caution?: string;
  /** Why this may be looked at but not written back. */
  unwritable?: string;
  /** Set where `bytes` are damaged, and `document` is what could be recovered. */
  recovery?: Recovery;
}

export interface Written {
  chunks: Chunks;
  versionId?: string;
}

export interface Transaction {
  /** Makes the store's own kind of backup, if it has one, and says where. */
  backUp(): Promise<string | undefined>;
  /** For a store whose lock cannot be held between commands. */
  expectUnlocked?(): Promise<void>;
  /** Returns the stored bytes once they are flushed and read back. Any failure but `interrupted` has changed nothing. */
  write(document: StateDocument): Promise<Written>;
  remove(): Promise<void>;
  end(): Promise<void>;
}

/** Someone else's lock, where there is one. */
export interface StateLock {
  /** Never takes the lock, and so finds no holder where a backend cannot tell without. */
  peek?(): Promise<LockHolder | undefined>;
  /** May take the lock for a moment. */
  holder(): Promise<LockHolder | undefined>;
  release?(holder: LockHolder): Promise<void>;
  /** What works instead, where there is no `release`. */
  advice?(holder: LockHolder): string;
}

export const VERSIONS_PER_PAGE = 30;

/** Newest first. */
export interface VersionPage {
  versions: { id: string; time: number; title: string; source: string }[];
  next?: string;
}

/** The versions that a backend keeps by itself. */
export interface KeptVersions {
  list(cursor?: string): Promise<VersionPage>;
  read(id: string): Promise<Uint8Array>;
}

/** Somewhere that one state is kept. */
export interface Store {
  id: StateId;
  /** What history, journals and staged changes may still call it. */
  formerId?: StateId;
  location: string;
  /** Read through a CLI or a service, and not straight from a file. */
  remote: boolean;
  /** Absent where nothing locks the state. */
  lock?: StateLock;
  versions?: KeptVersions;
  /** Opens an encrypted copy of this state, such as a backup. */
  decrypt?(envelope: Uint8Array): Promise<Uint8Array>;
  /** What every review of a write here should say. */
  notice?: string;
  /** Never writes, and holds no lock. */
  read(signal?: AbortSignal): Promise<Reading>;
  /** Takes what lock there is. Fails with `changed` unless the store still holds `base`. */
  begin(base: Reading): Promise<Transaction>;
  /** Why this store would not keep the document whole, if so. */
  faultIn(document: StateDocument): Promise<string | undefined>;
}

/** What helps in reading a file that is a version of some other state. */
export interface Kin extends Pick<Store, "decrypt"> {
  /** A promise lets the file be read while that is still being indexed. */
  like?: StateDocument | Promise<StateDocument | undefined>;
}

export const kinOf = ({ store, reading }: { store: Store; reading?: Reading }): Kin => ({
  decrypt: store.decrypt,
  like: reading?.document,
});

export const MAX_STATE_BYTES = 1 << 30;

/** Terraform reads OpenTofu's per-instance providers as unreadable, and drops those resources without a word. */
export function faultForTerraform({ resources }: StateDocument): string | undefined {
  const resource = resources.find(({ instances }) => instances[0]?.provider !== undefined);
  return (
    resource &&
    `${resource.address} uses OpenTofu's provider for_each, and Terraform, which this root uses, would drop it.`
  );
}

export const isAmong = ({ id, formerId }: Store, ids: readonly StateId[]): boolean =>
  ids.includes(id) || (formerId !== undefined && ids.includes(formerId));
