// The focus falls to the page when what had it is gone, and the arrow keys then do nothing.
import { useCompare } from "../compare/store.ts";
import { useEngine } from "../engine/store.ts";
import { usePanes } from "../panes/store.ts";
import { useDialog } from "../ui/dialog.tsx";
import { focusFirst } from "../ui/focus.ts";

function catchFocus(): void {
  if (document.activeElement !== document.body || useDialog.getState().dialog) return;
  const pane = `[data-pane="${usePanes.getState().active}"]`;
  focusFirst(`${pane} .tree`, `${pane} [role="tab"][data-selected]`, 'main [role="listbox"]');
}

/** A dialog gives the focus back in the next frame, if it can. */
const catchFocusLater = () => requestAnimationFrame(() => requestAnimationFrame(catchFocus));

export function keepFocus(): void {
  useDialog.subscribe(({ dialog }, before) => before.dialog && !dialog && catchFocusLater());
  useCompare.subscribe(({ state }, before) => before.state && !state && catchFocusLater());
  useEngine.subscribe(({ slowStagings }, before) => slowStagings !== before.slowStagings && catchFocusLater());
}
