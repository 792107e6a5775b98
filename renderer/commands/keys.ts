import { COMMAND_IDS, COMMANDS, type CommandId } from "../../shared/commands.ts";
import { desktop } from "../engine/desktop.ts";

export const spellKey = (key: string): string =>
  key.replace("CmdOrCtrl", desktop.isMac ? "⌘" : "Ctrl").replaceAll("+", " ");

export const keysOf = (id: CommandId): string | undefined => COMMANDS[id].key && spellKey(COMMANDS[id].key);

/** A diff is read-only, so it has no use for letters. */
const isTyping = ({ target }: KeyboardEvent): boolean =>
  target instanceof Element &&
  target.closest("input, select, textarea, .monaco-editor") !== null &&
  target.closest(".monaco-diff-editor .native-edit-context") === null;

export function commandsForKey(event: KeyboardEvent): CommandId[] {
  const { key, altKey, shiftKey, metaKey, ctrlKey, repeat } = event;
  const hasModifier = desktop.isMac ? metaKey : ctrlKey;
  const name = key === "Backspace" && desktop.isMac ? "Delete" : key;
  // Some layouts need Shift for digits and signs.
  const isShifted = shiftKey && !/^[\d/;,\\]$/.test(key);
  const pressed =
    `${altKey ? "Alt+" : ""}${hasModifier ? "CmdOrCtrl+" : ""}${isShifted ? "Shift+" : ""}${name}`.toLowerCase();
  return COMMAND_IDS.filter((id) => {
    if (COMMANDS[id].key?.toLowerCase() !== pressed) return false;
    // A decision moves on to the next conflict, which a held key would decide unseen.
    if (repeat && COMMANDS[id].menu === "Merge") return false;
    // A text field keeps its letters and its own undo.
    const isFieldKey = id === "undo" || id === "redo" || (!hasModifier && !/^F\d/.test(key));
    return !(isFieldKey && isTyping(event));
  });
}
