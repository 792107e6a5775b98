export type FailureCode =
  /** Input that is not, or not wholly, a state. */
  | "unreadable"
  | "not-found"
  | "bad-request"
  /** A change or write that the rules forbid. */
  | "refused"
  | "occupied"
  | "locked"
  /** The store no longer holds what was reviewed. */
  | "changed"
  | "interrupted"
  | "untrusted"
  | "cli-unclear"
  | "cli-missing"
  | "init-required"
  | "credentials"
  /** Worth trying again. */
  | "unreachable"
  | "cancelled"
  /** It would put an encrypted state's content in plain text, and waits for the user's word. */
  | "exposure"
  | "version-mismatch"
  | "variable-missing"
  | "cli-failed"
  | "key-unavailable"
  | "system";

export interface LockHolder {
  id?: string;
  who?: string;
  operation?: string;
  created?: string;
}

/** The one shape in which errors reach the window and the command line. */
export interface Failure {
  code: FailureCode;
  message: string;
  lock?: LockHolder;
  /** Of an interrupted Apply: the write that failed has not been seen to be refused. */
  mayYetLand?: boolean;
  /** The state whose root the remedy is for, where the request named several. */
  state?: string;
}

export class FailureError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

export function fail(code: FailureCode, message: string, lock?: LockHolder): never {
  throw new FailureError(lock ? { code, message, lock } : { code, message });
}

export function toFailure(error: unknown): Failure {
  if (error instanceof FailureError) return error.failure;
  return { code: "system", message: error instanceof Error ? error.message : String(error) };
}
