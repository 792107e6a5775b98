import { COMMAND_IDS } from "../../shared/commands.ts";
import { useCompare } from "../compare/store.ts";
import { desktop } from "../engine/desktop.ts";
import { useEngine } from "../engine/store.ts";
import { usePanes } from "../panes/store.ts";
import { isOffered } from "./actions.tsx";

/** Sooner than a hand reaches a menu, and out of the way of the frame that shows a change. */
const DELAY_MS = 100;

/** Greys out the commands that do not apply. */
export function keepMenusCurrent(): void {
  let isDue = false;
  let sent = "";
  function send(): void {
    isDue = false;
    const offered = COMMAND_IDS.filter(isOffered);
    if (offered.join() !== sent) desktop.offerCommands(offered);
    sent = offered.join();
  }
  const schedule = (): void => {
    if (!isDue) setTimeout(send, DELAY_MS);
    isDue = true;
  };
  for (const store of [useEngine, usePanes, useCompare]) store.subscribe(schedule);
}
