import { useCompare } from "../../compare/store.ts";
import { engine } from "../../engine/connection.ts";
import { canCancelStaging, useEngine } from "../../engine/store.ts";
import { ExportDialog } from "../../refactor/export-dialog.tsx";
import { RepeatDialog } from "../../refactor/repeat-dialog.tsx";
import { openReview } from "../../review/review-dialog.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import type { Offer, Offers } from "./offer.ts";

const staged = () => (useCompare.getState().state ? { steps: [], redo: undefined } : useEngine.getState().staged);

const onStaged =
  (run: () => unknown): Offer =>
  () =>
    staged().steps.length > 0 && run;

export const CHANGES_OFFERS: Offers<"Changes"> = {
  undo: onStaged(() => engine.undo()),
  redo: () => staged().redo !== undefined && (() => engine.redo()),
  cancelStaging: () => canCancelStaging(useEngine.getState()) && (() => engine.cancelStaging()),
  discard: onStaged(() => engine.discard()),
  repeatChanges: onStaged(() => showDialog(<RepeatDialog />)),
  exportCode: onStaged(() => showDialog(<ExportDialog />)),
  review() {
    const { comparison } = useCompare.getState();
    if (comparison)
      return (
        comparison.entries.length > 0 &&
        !comparison.entries.some(({ undecided }) => undecided) &&
        (() => openReview({ kind: "merge" }))
      );
    return staged().steps.length > 0 && (() => openReview({ kind: "staged" }));
  },
};
