import { text } from "node:stream/consumers";
import { fail } from "../../shared/failure.ts";
import { oneLine } from "../../shared/quoting.ts";
import { plural } from "../../shared/words.ts";
import { check as checkPath, type Finding } from "../engine/doctor/check.ts";
import { readText } from "../engine/files.ts";
import { print, type Subcommand, vault } from "./subcommand.ts";

const linesOf = ({ state, severity, title, detail, unrecoverable, command, repairs, fixed }: Finding): string[] => [
  `${fixed ? "fixed" : severity}: ${oneLine(`${state}: ${title}`)}`,
  ...[
    fixed ? undefined : detail,
    unrecoverable,
    ...(fixed ? [] : [command && `Run: ${command}`, repairs.length > 0 && `The window offers: ${repairs.join("; ")}`]),
  ].flatMap((line) => (line ? line.split("\n").map((part) => `  ${oneLine(part)}`) : [])),
];

export const check: Subcommand = {
  usage: "check PATH [--json] [--fix] [--error FILE]",
  operands: [1, 1],
  options: ["json", "fix", "error"],
  async run([path = ""], { json, fix, error }) {
    const output =
      error === undefined
        ? ""
        : error === "-"
          ? await text(process.stdin)
          : ((await readText(error)) ?? fail("not-found", `${error} does not exist.`));
    const findings = await checkPath(vault, path, { fix, output });
    const open = findings.filter(({ fixed, severity, unrecoverable }) => (fixed ? unrecoverable : severity !== "note"));
    print(
      json
        ? [JSON.stringify({ problems: findings }, null, 2)]
        : [
            ...findings.flatMap(linesOf),
            open.length > 0 ? `${plural(open.length, "problem needs", "problems need")} attention.` : "No problems.",
          ],
    );
    return open.length > 0 ? 1 : 0;
  },
};
