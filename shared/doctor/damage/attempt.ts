import { FailureError } from "../../failure.ts";

/** `undefined` where the text is at fault. Any other error is ours, and is thrown. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FailureError) return undefined;
    throw error;
  }
}
