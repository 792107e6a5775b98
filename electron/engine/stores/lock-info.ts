// The note that Terraform leaves with a lock, in every backend that keeps one.
import { randomUUID } from "node:crypto";
import { hostname, userInfo } from "node:os";
import type { LockHolder } from "../../../shared/failure.ts";

/** A lock whose note cannot be read is still a lock. */
export function parseLockInfo(text: string | undefined): LockHolder {
  try {
    const { ID, Who, Operation, Created } = JSON.parse(text ?? "");
    const [id, who, operation, created] = [ID, Who, Operation, Created].map((field) =>
      field ? String(field) : undefined,
    );
    return { id, who, operation, created };
  } catch {
    return {};
  }
}

/** In a container, a user may have no name. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return process.env.USER ?? "unknown";
  }
}

export const ownLockInfo = (path: string): string =>
  JSON.stringify({
    ID: randomUUID(),
    Operation: "Statecraft",
    Info: "",
    Who: `${userName()}@${hostname()}`,
    Version: "",
    Created: new Date().toISOString(),
    Path: path,
  });
