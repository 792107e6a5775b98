import type { Exported } from "../api/plans.ts";
import type { StateId } from "../changes/change.ts";
import { hclString, shellWord } from "../quoting.ts";
import { type Action, actionsOf } from "./actions.ts";
import { type ExportInput, fileName } from "./input.ts";
import { noRemarks, withRemarks } from "./remarks.ts";

/** A migration covers one state, or one pair of them, so each run of such actions becomes a file. */
export function exportTfmigrate(input: ExportInput): Exported {
  const remarks = noRemarks();
  const actions = actionsOf(input, ["mv", "rm", "replace-provider", "import"], remarks);
  for (const state of new Set(actions.flatMap(({ state, toState }) => [state, toState]))) {
    const { label, root } = input.stateOf(state);
    if (root?.backendConfig) remarks.caveats.add(`${label} is a target: initialise its root for that backend first.`);
    else if (root && (root.command.length > 1 || root.varFiles.length + Object.keys(root.env).length > 0))
      remarks.notes.add(
        `The files do not hold the root settings of ${label}. statecraft migrate uses them; tfmigrate needs them in its environment.`,
      );
  }
  const groups: Action[][] = [];
  for (const action of actions) {
    const last = groups.at(-1);
    if (last?.[0]?.state === action.state && last[0].toState === action.toState) last.push(action);
    else groups.push([action]);
  }

  const files = groups.map((group, at) => {
    const { state, toState } = group[0] as Action;
    const isAcross = state !== toState;
    const settings = (prefix: string, id: StateId): [string, string][] => {
      const { folder = ".", workspace = "" } = input.stateOf(id).root ?? {};
      // The code can be expected to match only once the last file has run.
      const isUnfinished = groups.slice(at + 1).some(([later]) => later?.state === id || later?.toState === id);
      return [
        [`${prefix}dir`, hclString(folder)],
        [`${prefix}workspace`, hclString(workspace)],
        ...(isUnfinished ? [[`${prefix}skip_plan`, "true"] as [string, string]] : []),
      ];
    };
    const attributes = isAcross ? [...settings("from_", state), ...settings("to_", toState)] : settings("", state);
    const width = Math.max(...attributes.map(([name]) => name.length));
    const name = [...new Set([state, toState])].map((id) => fileName(input.stateOf(id).label)).join("-to-");
    const lines = [
      `migration "${isAcross ? "multi_state" : "state"}" ${hclString(name)} {`,
      ...attributes.map(([attribute, value]) => `  ${attribute.padEnd(width)} = ${value}`),
      "  actions = [",
      ...group.map(({ words }) => `    ${hclString(words.map(shellWord).join(" "))},`),
      "  ]",
      "}\n",
    ];
    return {
      name: `${String(at + 1).padStart(3, "0")}-${name}.hcl`,
      about: "Run the files in order, from the project's folder.",
      text: lines.join("\n"),
    };
  });
  return withRemarks(files, remarks);
}
