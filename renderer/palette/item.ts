import type { ReactNode } from "react";
import type { SearchHit } from "../../shared/api/browse.ts";
import { closeComparison } from "../compare/store.ts";
import { focusInPane, reveal, show, updatePane } from "../panes/store.ts";

export interface Item {
  key: string;
  content: ReactNode;
  aside: ReactNode;
  /** Its outcome shows in the palette itself. */
  staysOpen?: boolean;
  run(): unknown;
}

export async function goTo(
  { state, target }: Pick<SearchHit, "state" | "target">,
  tab: "resources" | "outputs",
): Promise<void> {
  closeComparison();
  const pane = show(state);
  updatePane(pane, { tab });
  if (target) await reveal(pane, target);
  focusInPane(pane, ".tree");
}
