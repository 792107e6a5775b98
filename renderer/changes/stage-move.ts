import type { MovePreview } from "../../shared/api/browse.ts";
import type { MoveRequest } from "../../shared/api/requests.ts";
import { engine } from "../engine/connection.ts";
import { activate, clearSelection, reveal, usePanes } from "../panes/store.ts";
import { toast } from "../ui/toasts.tsx";

/** Stages a move unless it has obstacles, and shows where it lands. */
export async function stageMove(request: MoveRequest): Promise<MovePreview> {
  const preview = await engine.stageMove(request);
  const { obstacles, notices, landing } = preview;
  if (obstacles.length > 0) return preview;
  for (const notice of notices.slice(0, 2)) toast(notice, "warn");
  for (const [index, { state }] of usePanes.getState().panes.entries()) {
    if (state === request.state) clearSelection(index);
    if (state === request.toState && landing) {
      await reveal(index, landing, { keepFilter: true });
      if (request.toState !== request.state) activate(index);
    }
  }
  return preview;
}
