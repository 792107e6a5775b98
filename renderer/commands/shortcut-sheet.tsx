import { COMMANDS, commandsIn, MENUS } from "../../shared/commands.ts";
import { Button } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar } from "../ui/dialog.tsx";
import { spellKey } from "./keys.ts";
import "./shortcut-sheet.css";

type Shortcut = [label: string, key: string];

/** These belong to the tree while it has the focus, so they are no commands. */
const IN_TREE: Shortcut[] = [
  ["Move", "↑ ↓"],
  ["Close or open a row", "← →"],
  ["Extend the selection", "Shift+↑ ↓"],
  ["Move, keeping the selection", "CmdOrCtrl+↑ ↓"],
  ["Add or remove a row", "X"],
  ["Select all", "CmdOrCtrl+A"],
];

const SECTIONS: [title: string, shortcuts: Shortcut[]][] = [
  ...MENUS.map((menu): [string, Shortcut[]] => [
    menu,
    commandsIn(menu).flatMap((id): Shortcut[] => {
      const { label, key } = COMMANDS[id];
      return key ? [[label.replace("…", ""), key]] : [];
    }),
  ]),
  ["In the tree", IN_TREE],
];

export function ShortcutSheet() {
  return (
    <Dialog title="Keyboard shortcuts" shape="fitted">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it */}
      <div className="scroll" tabIndex={0}>
        <div className="shortcuts">
          {SECTIONS.map(([title, shortcuts]) => (
            <section key={title} aria-label={title}>
              <h3>{title}</h3>
              <dl>
                {shortcuts.map(([label, key]) => (
                  <div key={label} className="line">
                    <dt className="fill">{label}</dt>
                    <dd>
                      {spellKey(key)
                        .split(" ")
                        .map((cap) => (
                          <kbd key={cap}>{cap}</kbd>
                        ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </div>
      <DialogBar hint="Every command is also in the menus, and in the search box.">
        <Button onClick={closeDialog}>Close</Button>
      </DialogBar>
    </Dialog>
  );
}
