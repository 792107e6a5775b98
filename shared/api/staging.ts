import type { Method } from "../api.ts";

/** These change what is staged. They may take many seconds, so the window shows them under way and can cancel them. */
export const isStaging = (method: Method): boolean =>
  method.startsWith("stage") ||
  ["revert", "restore", "repair", "repeatChanges", "undo", "redo", "discard"].includes(method);
