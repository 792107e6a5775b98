import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseNamespace } from "../../shared/namespace.ts";

/** Unpackaged, the first operand is the app itself. An AppImage's desktop entry lets a file manager pass URLs. */
export const pathsIn = (argv: readonly string[], isPackaged: boolean): string[] =>
  argv
    .slice(1)
    .filter((argument) => !argument.startsWith("-"))
    .slice(isPackaged ? 0 : 1)
    .map((operand) => (operand.startsWith("file:///") ? fileURLToPath(operand) : operand))
    .map((path) => (parseNamespace(path) ? path : resolve(path)));
