// A POSIX script that edits pulled copies and pushes them at the end, so that a failed command leaves every state alone.
import type { Exported } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import { oneLine, shellWord } from "../quoting.ts";
import { type Action, actionsOf } from "./actions.ts";
import type { ExportInput } from "./input.ts";

const OPENING = `#!/bin/sh
# Run this from the project's folder, with any environment that the roots need, such as AWS_PROFILE.
set -eu
umask 077
work=$(mktemp -d)
echo "Copies of the states, from before and after, are kept in $work"

# The lineage and serial, which come first in a state.
version() { head -c 400 | tr -d ' \\n' | grep -Eo '"(serial|lineage)":[^,]*' | head -n 2; }
`;

export function exportScript(input: ExportInput): Exported {
  const { plan, stateOf } = input;
  const { actions, caveats } = actionsOf(input, ["mv", "rm", "taint", "untaint", "replace-provider", "import"]);
  const edits = actions.filter(({ words }) => words[0] !== "import");
  const used = new Set(actions.flatMap(({ state, toState }) => [state, toState]));
  const states = [...new Set([...plan.writes.map(({ state }) => state).filter((state) => used.has(state)), ...used])];
  const name = (state: StateId): string => `state${states.indexOf(state) + 1}`;
  const program = (state: StateId): string => stateOf(state).root?.program ?? "terraform";
  const operands = (words: readonly string[]): string => words.map(shellWord).join(" ");

  const definitions = states.map((state) => {
    const { label, root } = stateOf(state);
    return `# ${oneLine(label)}\n${name(state)}() { (cd ${shellWord(`./${root?.folder}`)} && TF_WORKSPACE=${shellWord(root?.workspace ?? "")} ${program(state)} "$@"); }`;
  });
  const edited = states.filter((state) => edits.some((edit) => edit.state === state || edit.toState === state));
  const pulls = edited.map(
    (state) =>
      `${name(state)} state pull > "$work/${name(state)}.before"\ncp "$work/${name(state)}.before" "$work/${name(state)}"`,
  );
  const command = ({ state, toState, words: [verb, ...rest] }: Action): string => {
    const flags = [
      `-state=${name(state)}`,
      ...(toState === state ? [] : [`-state-out=${name(toState)}`]),
      ...(verb === "replace-provider" ? ["-auto-approve"] : []),
    ];
    return `(cd "$work" && TF_WORKSPACE=default ${program(state)} ${verb.endsWith("taint") ? "" : "state "}${verb} ${flags.join(" ")} ${operands(rest)})`;
  };
  // Each command raises the serial, and Terraform accepts any higher one, even over someone else's write.
  const checks = edited.map(
    (state) =>
      `[ "$(${name(state)} state pull | version)" = "$(version < "$work/${name(state)}.before")" ] || { echo ${shellWord(`${oneLine(stateOf(state).label)} has changed. Nothing was pushed.`)}; exit 1; }`,
  );
  const pushes = edited.map((state) => `${name(state)} state push "$work/${name(state)}"`);
  const imports = actions
    .filter(({ words }) => words[0] === "import")
    .map(({ state, words }) => `${name(state)} import -- ${operands(words.slice(1))}`);

  if (plan.writes.length > plan.documents.size)
    caveats.push("These states swap objects, and each is pushed once: if a push fails, finish from the kept copies.");
  const sections = [
    definitions,
    pulls,
    edits.map(command),
    checks,
    pushes.length > 0 ? ["# States that gain objects come first.", ...pushes] : [],
    imports,
  ];
  const text = `${OPENING}\n${sections
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
  return {
    files: actions.length > 0 ? [{ name: "migrate.sh", about: "Run it from the project's folder.", text }] : [],
    caveats,
  };
}
