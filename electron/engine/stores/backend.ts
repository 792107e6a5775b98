import type { LockHolder } from "../../../shared/failure.ts";
import type { Service } from "../services/service.ts";
import type { Cli } from "../terraform/cli.ts";

/** One workspace of a backend, as the CLI and the backend's own service reach it. */
export interface Backend {
  id: string;
  root: string;
  workspace: string;
  location: string;
  /** What to tell the user when the CLI cannot parse the stored state. */
  whenDamaged?: string;
  /** Fails while the root is untrusted, or its CLI is unclear or missing. */
  cli(): Promise<Cli>;
  service(): Promise<Service>;
  /** Pulling a workspace that does not exist would create it. */
  expectExists(): Promise<void>;
  remove(): Promise<void>;
  /** Fails if the root has come to mean another location, in ways that are too slow to check at every read. */
  recheck?(): Promise<void>;
  /** Why the backend would refuse any push. */
  fault?(): Promise<string | undefined>;
  backUp?(stored: Uint8Array): Promise<string>;
  /** Set where no lock can be forced. */
  lockAdvice?(holder: LockHolder): string;
}

/** The service is a help, never a condition: what it cannot answer, the CLI does or nobody does. */
export const askService = <T>(
  backend: Backend,
  ask: (service: Service) => Promise<T> | undefined,
): Promise<T | undefined> =>
  backend
    .service()
    .then(ask)
    .catch(() => undefined);
