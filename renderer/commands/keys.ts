import { COMMAND_IDS, COMMANDS, type CommandId } from "../../shared/commands.ts";
import { desktop } from "../engine/desktop.ts";

export const keysOf = (id: CommandId): string | undefined =>
  COMMANDS[id].key?.replace("CmdOrCtrl", desktop.isMac ? "⌘" : "Ctrl").replaceAll("+", " ");

export const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element && target.closest("input, select, textarea, .monaco-editor") !== null;

export function commandForKey(event: KeyboardEvent): CommandId | undefined {
  const { key, altKey, shiftKey, metaKey, ctrlKey } = event;
  const hasModifier = desktop.isMac ? metaKey : ctrlKey;
  const name = key === "Backspace" && desktop.isMac ? "Delete" : key;
  const pressed =
    `${altKey ? "Alt+" : ""}${hasModifier ? "CmdOrCtrl+" : ""}${shiftKey ? "Shift+" : ""}${name}`.toLowerCase();
  const id = COMMAND_IDS.find((id) => COMMANDS[id].key?.toLowerCase() === pressed);
  // A text field keeps its letters and its own undo.
  const isFieldKey = id === "undo" || id === "redo" || (!hasModifier && !/^F\d/.test(key));
  return isFieldKey && isTyping(event) ? undefined : id;
}
