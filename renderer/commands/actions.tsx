// Runs commands, and lists those that apply. What each does is in `offers`, in a file for each menu.

import { COMMAND_IDS, COMMANDS, type CommandId, commandsIn, type MenuName } from "../../shared/commands.ts";
import { useCompare } from "../compare/store.ts";
import { Palette, type Unavailable } from "../palette/palette.tsx";
import { showDialog } from "../ui/dialog.tsx";
import type { Action } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { keysOf } from "./keys.ts";
import { CHANGES_OFFERS } from "./offers/changes.tsx";
import { FILE_OFFERS } from "./offers/file.tsx";
import { MERGE_OFFERS } from "./offers/merge.tsx";
import type { Offer } from "./offers/offer.ts";
import { shownState } from "./offers/offer.ts";
import { RESOURCE_OFFERS } from "./offers/resource.tsx";
import { STATE_OFFERS } from "./offers/state.tsx";
import { VIEW_OFFERS } from "./offers/view.tsx";

const NEEDS: Partial<Record<MenuName, string>> = {
  Resource: "needs a suitable resource to be selected",
  Changes: "needs a staged change",
  Merge: "needs a comparison to which it applies",
};

const unavailable = (): Unavailable[] =>
  COMMAND_IDS.filter((id) => !isOffered(id)).map((id) => ({
    ...COMMANDS[id],
    needs: NEEDS[COMMANDS[id].menu] ?? "does not apply to what is on show",
  }));

const OFFERS: Record<CommandId, Offer> = {
  ...FILE_OFFERS,
  ...STATE_OFFERS,
  ...RESOURCE_OFFERS,
  ...CHANGES_OFFERS,
  ...MERGE_OFFERS,
  ...VIEW_OFFERS,
  search: () => () =>
    showDialog(
      <Palette commands={actionsOf(COMMAND_IDS.filter((id) => id !== "search"))} unavailable={unavailable()} />,
    ),
};

const groupOf = (id: CommandId): string | undefined =>
  COMMAND_IDS.slice(0, COMMAND_IDS.indexOf(id) + 1).findLast((other) => COMMANDS[other].startsGroup);

/** The native menus keep the general label. */
export function labelOf(id: CommandId): string {
  const { local = "local", remote = "remote" } = useCompare.getState().comparison?.titles ?? {};
  const labels: Partial<Record<CommandId, string>> = {
    toggleReadOnly: shownState()?.readOnly ? "Mark writable" : "Mark read-only",
    keepLocal: `Keep ${local}`,
    keepRemote: `Keep ${remote}`,
    push: `Push ${local} as it is…`,
    forcePush: `Force push ${local}…`,
  };
  return labels[id] ?? COMMANDS[id].label;
}

export const actionsOf = (ids: readonly CommandId[]): Action[] =>
  ids.flatMap((id) => {
    const run = OFFERS[id]();
    return run ? [{ label: labelOf(id), keys: keysOf(id), also: COMMANDS[id].also, group: groupOf(id), run }] : [];
  });

export const isOffered = (id: CommandId): boolean => Boolean(OFFERS[id]());

export const actionsFor = (menu: "State" | "Resource"): Action[] => actionsOf(commandsIn(menu));

export function runCommand(id: CommandId): void {
  const run = OFFERS[id]();
  if (run) void reporting(run);
}
