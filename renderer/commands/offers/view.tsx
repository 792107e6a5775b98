import { useCompare } from "../../compare/store.ts";
import { useEngine } from "../../engine/store.ts";
import { activate, closePane, focusInPane, type PaneTab, showIn, updatePane, usePanes } from "../../panes/store.ts";
import { showDialog } from "../../ui/dialog.tsx";
import { focusSoon } from "../../ui/focus.ts";
import { ShortcutSheet } from "../shortcut-sheet.tsx";
import { isInRoot, type Offers, onSelection, onState, otherPane, shownState } from "./offer.ts";

const isSplit = (): boolean => usePanes.getState().panes.length > 1;
const showTab = (tab: PaneTab): void => updatePane(usePanes.getState().active, { tab });

export const VIEW_OFFERS: Omit<Offers<"View" | "Help">, "search"> = {
  goToSidebar: () =>
    useEngine.getState().projects.length > 0 && (() => focusSoon('nav [aria-current="true"]', "nav .workspace-name")),
  goToResources() {
    if (useCompare.getState().comparison) return () => focusSoon('main [role="listbox"]');
    return (
      shownState()?.summary &&
      (() => {
        showTab("resources");
        focusInPane(usePanes.getState().active, ".tree");
      })
    );
  },
  goToInspector: onSelection(() => focusSoon('aside [role="tab"][data-selected]', "aside button")),
  filter: onState(() => {
    showTab("resources");
    focusInPane(usePanes.getState().active, "input");
  }),
  togglePane: () => (isSplit() || shownState()) && (() => (isSplit() ? closePane(otherPane()) : showIn(1, undefined))),
  otherPane: () =>
    isSplit() &&
    (() => {
      focusInPane(otherPane(), ":is(.tree, .state-choices button)");
      activate(otherPane());
    }),
  showOutputs: onState(() => showTab("outputs")),
  showProblems: onState(() => showTab("problems")),
  showGraph: onState(() => showTab("graph")),
  showRun: onState(() => showTab("run"), isInRoot),
  showHistory: onState(() => showTab("history")),
  shortcuts: () => () => showDialog(<ShortcutSheet />),
};
