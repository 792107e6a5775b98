import type { StateId } from "../../../shared/changes/change.ts";
import type { Recovery } from "../../../shared/doctor/damage/recover.ts";
import type { StateDocument } from "../../../shared/state/document.ts";

export interface Reading {
  bytes: Uint8Array;
  /** Blank where no state exists yet. */
  document: StateDocument;
  exists: boolean;
  /** What the backend holds, where that is in reach and is not `bytes`, as with an encrypted state. */
  original?: Uint8Array;
  /** Why this may be looked at but not written back. */
  unwritable?: string;
  /** Set where `bytes` are damaged, and `document` is what could be recovered. */
  recovery?: Recovery;
}

export interface Transaction {
  /** Makes the store's own kind of backup, if it has one, and says where. */
  backUp(): Promise<string | undefined>;
  /** For a store whose lock cannot be held between commands. */
  expectUnlocked?(): Promise<void>;
  /** Returns the stored bytes once they are flushed and read back. Any failure but `interrupted` has changed nothing. */
  write(document: StateDocument): Promise<readonly Uint8Array[]>;
  remove(): Promise<void>;
  end(): Promise<void>;
}

/** Somewhere that one state is kept. */
export interface Store {
  id: StateId;
  location: string;
  remote: boolean;
  /** Never locks, and never writes. */
  read(): Promise<Reading>;
  /** Takes what lock there is. Fails with `changed` unless the store still holds `base`. */
  begin(base: Reading): Promise<Transaction>;
  /** Why this store would not keep the document whole, if so. */
  faultIn(document: StateDocument): Promise<string | undefined>;
}

export const MAX_STATE_BYTES = 1 << 30;

/** Terraform reads OpenTofu's per-instance providers as unreadable, and drops those resources without a word. */
export function faultForTerraform({ resources }: StateDocument): string | undefined {
  const resource = resources.find(({ instances }) => instances[0]?.provider !== undefined);
  return (
    resource &&
    `${resource.address} uses OpenTofu's provider for_each, and Terraform, which this root uses, would drop it.`
  );
}
