// A POSIX script that edits pulled copies and then pushes them, so that a failed edit leaves every state alone.
import type { Exported } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import { oneLine, shellWord } from "../quoting.ts";
import { type Action, actionsOf } from "./actions.ts";
import type { ExportedRoot, ExportInput } from "./input.ts";
import { noRemarks, type Remarks, withRemarks } from "./remarks.ts";
import { type Asked, scriptRoot } from "./script-root.ts";

const OPENING = ["#!/bin/sh", "# Run this from the project's folder.", "set -eu"];

const WORK_FOLDER = [
  "umask 077",
  "work=$(mktemp -d)",
  'echo "Copies of the states, from before and after, are kept in $work"',
  "",
  "# The lineage and serial, which come first in a state.",
  `version() { head -c 400 | tr -d ' \\n' | grep -Eo '"(serial|lineage)":[^,]*' | head -n 2; }`,
];

const isImport = ({ words }: Action): boolean => words[0] === "import";

const statesIn = (actions: readonly Action[]): StateId[] => [
  ...new Set(actions.flatMap(({ state, toState }) => [state, toState])),
];

const operands = ({ words }: Action): string => words.slice(1).map(shellWord).join(" ");

/** An import can only be made on the real state, so the edits before it must be pushed first. */
function stagesOf(actions: readonly Action[]): Action[][] {
  const stages: Action[][] = [];
  for (const action of actions) {
    const last = stages.at(-1);
    if (last?.[0] && isImport(last[0]) === isImport(action)) last.push(action);
    else stages.push([action]);
  }
  return stages;
}

function gainersFirst(edits: readonly Action[], { caveats }: Remarks): StateId[] {
  const waiting = new Set(statesIn(edits));
  const isReady = (id: StateId): boolean =>
    !edits.some(({ state, toState }) => state === id && toState !== id && waiting.has(toState));
  return [...waiting].map(() => {
    const ready = [...waiting].find(isReady);
    if (ready === undefined)
      caveats.add("These states swap objects, and each is pushed once: if a push fails, finish from the kept copies.");
    const [next = ""] = ready === undefined ? waiting : [ready];
    waiting.delete(next);
    return next;
  });
}

export function exportScript(input: ExportInput): Exported {
  const remarks = noRemarks();
  const actions = actionsOf(input, ["mv", "rm", "taint", "untaint", "replace-provider", "import"], remarks);
  if (actions.length === 0) return withRemarks([], remarks);
  const states = statesIn(actions);
  const stages = stagesOf(actions);
  const name = (state: StateId): string => `state${states.indexOf(state) + 1}`;
  const label = (state: StateId): string => oneLine(input.stateOf(state).label);
  const rootOf = (state: StateId) => input.stateOf(state).root as ExportedRoot;

  const asked: Asked = new Map();
  const definitions = states.map((state) => {
    const { real, onCopies, initArguments } = scriptRoot(rootOf(state), name(state), asked, input.isCopy);
    return [
      `# ${label(state)}`,
      `${name(state)}() { ${real}; }`,
      ...(actions.some((action) => action.state === state && !isImport(action))
        ? [`${name(state)}_copy() { ${onCopies}; }`]
        : []),
      ...(initArguments ? [[name(state), "init", "-input=false", ...initArguments].join(" ")] : []),
    ];
  });

  const importLine = (action: Action): string => {
    const varFiles = rootOf(action.state).varFiles.map((file) => `-var-file=${shellWord(file)}`);
    return [name(action.state), "import", "-input=false", ...varFiles, "--", operands(action)].join(" ");
  };

  const editLines = (edits: readonly Action[], stage: number): string[][] => {
    const copy = (state: StateId, ending = ""): string =>
      `"$work/${name(state)}${stages.length > 1 ? `.${stage + 1}` : ""}${ending}"`;
    const command = (action: Action): string => {
      const [{ state, toState }, [verb]] = [action, action.words];
      return [
        `${name(state)}_copy ${verb.endsWith("taint") ? "" : "state "}${verb} -state=${copy(state)}`,
        ...(toState === state ? [] : [`-state-out=${copy(toState)}`]),
        ...(verb === "replace-provider" ? ["-auto-approve"] : []),
        operands(action),
      ].join(" ");
    };
    const edited = gainersFirst(edits, remarks);
    const refusal = (state: StateId): string =>
      shellWord(`${label(state)} has changed. Nothing ${stage > 0 ? "more " : ""}was pushed.`);
    return [
      edited.flatMap((state) => [
        `${name(state)} state pull > ${copy(state, ".before")}`,
        `cp ${copy(state, ".before")} ${copy(state)}`,
      ]),
      edits.map(command),
      // Each command raises the serial, and Terraform accepts any higher one, even over someone else's write.
      edited.map(
        (state) =>
          `[ "$(${name(state)} state pull | version)" = "$(version < ${copy(state, ".before")})" ] || { echo ${refusal(state)}; exit 1; }`,
      ),
      [
        ...(edited.length > 1 ? ["# States that gain objects come first."] : []),
        ...edited.map((state) => `${name(state)} state push ${copy(state)}`),
      ],
    ];
  };

  const required = [...asked.keys()].map(
    (variable) => `: "\${${variable}?is a setting of its root that may be secret. Set it, and run this again.}"`,
  );
  if (asked.size > 0)
    remarks.caveats.add(
      `Root settings that may be secret are not in the script. Set these first: ${[...asked.keys()].join(", ")}.`,
    );
  if (actions.some(isImport))
    remarks.caveats.add("Each import writes its state at once, and needs its address in the code when it runs.");
  const sections = [
    [...OPENING, ...required, ...WORK_FOLDER],
    ...definitions,
    ...stages.flatMap((stage, at) => (stage.some(isImport) ? [stage.map(importLine)] : editLines(stage, at))),
  ];
  const text = `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`;
  return withRemarks([{ name: "migrate.sh", about: "Run it from the project's folder.", text }], remarks);
}
