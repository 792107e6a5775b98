// The command that a root is run with, as words. No shell ever sees it.
import { split } from "shlex";
import { fail } from "../../../shared/failure.ts";
import type { Root } from "./root.ts";
import { environmentOf } from "./setup.ts";

/** By a POSIX shell's rules, on every system. */
export function splitCommand(command: string): string[] {
  try {
    return split(command);
  } catch {
    fail("bad-request", `${command} has a quote that is never closed.`);
  }
}

/** Single quotes keep their backslashes already. */
const withLiteralBackslashes = (command: string): string =>
  command.replace(/"[^"]*"|'[^']*'|\\/g, (part) => (part.startsWith("'") ? part : part.replaceAll("\\", "\\\\")));

/** On Windows a backslash separates folders, and escapes nothing. */
export const splitSystemCommand = (command: string): string[] =>
  splitCommand(process.platform === "win32" ? withLiteralBackslashes(command) : command);

/** Empty where the root names none. A unit's stands for `terragrunt`. */
export const commandOf = (root: Root): string[] =>
  splitSystemCommand(root.settings.command || (!root.isUnit && environmentOf(root).TFMIGRATE_EXEC_PATH) || "");
