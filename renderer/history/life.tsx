import type { StateView } from "../../shared/api/overview.ts";
import type { DiffItem } from "../../shared/api/review.ts";
import type { Target } from "../../shared/state/target.ts";
import { formatTarget } from "../../shared/state/target.ts";
import { ItemDiff, KindPill } from "../diffs/diff-item.tsx";
import { useQuery } from "../engine/use-query.ts";
import { Ago } from "../ui/ago.tsx";
import { Button, Empty, Loading } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar, showDialog } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import { restoreToBefore } from "./actions.ts";
import "./history.css";

function showStep(listing: string, item: DiffItem, title: string, restore: () => Promise<void>): void {
  const canRestore = item.kind !== "added";
  showDialog(
    <Dialog title={title} shape="wide">
      <ItemDiff listing={listing} item={item} />
      <DialogBar
        hint={canRestore ? "A restore also undoes this object's later changes. It is staged for review." : undefined}
      >
        <Button onClick={closeDialog}>Close</Button>
        {canRestore && (
          <Button look="primary" onClick={() => reporting(() => restore().then(closeDialog))}>
            Restore it to before this
          </Button>
        )}
      </DialogBar>
    </Dialog>,
  );
}

/** One object followed through the versions that are kept. */
export function Life({ state, target }: { state: StateView; target: Target }) {
  const { value: life, failure, pending } = useQuery("follow", { state: state.id, target }, state.revision);
  if (pending) return <Loading text="Going through the history" />;
  if (!life?.items.length) return <Empty text={failure?.message ?? "It is the same in every version that is kept."} />;
  return (
    <ul className="fill scroll" style={{ padding: 6 }} aria-label="Changes over time">
      {life.items.map((item) => {
        const entry = life.entries[item.item];
        return (
          entry && (
            <li key={item.item} className="version line" style={{ height: 50, padding: "0 8px", borderRadius: 5 }}>
              <button
                type="button"
                className="stack fill"
                onClick={() =>
                  showStep(life.id, item, entry.title, () => restoreToBefore(state, entry, formatTarget(target)))
                }
              >
                <span className="line">
                  <span className="clip fill">{entry.title}</span>
                  <KindPill kind={item.kind} />
                </span>
                <span className="line dim">
                  <span className="clip">
                    <Ago time={entry.time} /> · {item.note || entry.source}
                  </span>
                </span>
              </button>
            </li>
          )
        );
      })}
    </ul>
  );
}
