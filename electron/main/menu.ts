import { Menu, type MenuItemConstructorOptions } from "electron";
import { COMMAND_IDS, COMMANDS, type CommandId, commandsIn, type MenuName } from "../../shared/commands.ts";

type Items = MenuItemConstructorOptions[];

const isMac = process.platform === "darwin";

/** macOS acts on every key that a menu shows, so a bare letter or Delete there could be taken from a text field. */
const shownKey = (key: string | undefined): string | undefined =>
  isMac && !/^(CmdOrCtrl\+|F\d)/.test(key ?? "") ? undefined : key;

export function installMenu(run: (command: CommandId) => void): void {
  const menu = (label: MenuName, extra: Items = []): MenuItemConstructorOptions => ({
    label,
    submenu: [
      // The window handles the keys, since only it knows whether a text field has the focus.
      ...commandsIn(label).flatMap(
        (id): Items => [
          ...(COMMANDS[id].startsGroup ? [{ type: "separator" } as const] : []),
          {
            id,
            label: COMMANDS[id].label,
            accelerator: shownKey(COMMANDS[id].key),
            registerAccelerator: false,
            click: () => run(id),
          },
        ],
      ),
      ...(extra.length > 0 ? [{ type: "separator" } as const, ...extra] : []),
    ],
  });
  const zoom: Items = [{ role: "zoomIn" }, { role: "zoomOut" }, { role: "resetZoom" }, { role: "togglefullscreen" }];
  const template: Items = [
    menu("File", isMac ? [] : [{ role: "quit" }]),
    { role: "editMenu" },
    menu("State"),
    menu("Resource"),
    menu("Changes"),
    menu("Merge"),
    menu("View", zoom),
  ];
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(
      isMac ? [{ role: "appMenu" }, ...template, { role: "windowMenu" }, menu("Help")] : [...template, menu("Help")],
    ),
  );
}

export function enableOnly(commands: readonly unknown[]): void {
  for (const id of COMMAND_IDS) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (item) item.enabled = commands.includes(id);
  }
}
