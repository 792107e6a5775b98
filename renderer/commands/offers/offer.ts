// What the commands of several menus need to know.

import type { StateView } from "../../../shared/api/overview.ts";
import type { CommandIn, MenuName } from "../../../shared/commands.ts";
import type { Target } from "../../../shared/state/target.ts";
import { useCompare } from "../../compare/store.ts";
import { stateView, useEngine } from "../../engine/store.ts";
import { activePane, paneAt, usePanes } from "../../panes/store.ts";

/** What a command would do now, or nothing while it does not apply. */
export type Offer = () => (() => unknown) | undefined | false;

/** An offer for each command of one menu. */
export type Offers<Menu extends MenuName> = Record<CommandIn<Menu>, Offer>;

export const shownState = (): StateView | undefined =>
  useCompare.getState().state ? undefined : stateView(activePane().state);

export const onState =
  (run: (state: StateView) => unknown, applies: (state: StateView) => unknown = ({ summary }) => summary): Offer =>
  () => {
    const state = shownState();
    return state && Boolean(applies(state)) && (() => run(state));
  };

export const onSelection =
  (
    run: (selection: { state: string; targets: Target[] }, first: Target) => unknown,
    applies = (_: Target[]) => true,
  ): Offer =>
  () => {
    const state = shownState()?.id;
    const { selection, tab } = activePane();
    const targets = tab === "resources" || tab === "graph" ? [...selection.values()] : [];
    const [first] = targets;
    return state !== undefined && first && applies(targets) && (() => run({ state, targets }, first));
  };

export const isInRoot = ({ root, summary }: StateView): unknown => root && summary;

export const otherPane = (): number => 1 - usePanes.getState().active;

/** The one in the other pane, or else the first that has something in it. */
export function otherState(than: string): string | undefined {
  const others = Object.values(useEngine.getState().states).filter(({ id }) => id !== than);
  const beside = paneAt(otherPane()).state;
  return (others.find(({ id }) => id === beside) ?? others.find(({ summary }) => summary?.instances) ?? others[0])?.id;
}
