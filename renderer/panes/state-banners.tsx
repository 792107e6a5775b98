import type { StateView } from "../../shared/api/overview.ts";
import { CURRENT_FORMAT } from "../../shared/state/document.ts";
import { describeLock } from "../../shared/words.ts";
import { openComparison } from "../compare/store.ts";
import { engine } from "../engine/connection.ts";
import { faultOf } from "../engine/store.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { openReview } from "../review/review-dialog.tsx";
import { Remedy } from "../roots/remedy.tsx";
import { Banner, Button, failureText } from "../ui/controls.tsx";
import { type Pane, updatePane } from "./store.ts";

export function StateBanners({ index, pane, state }: { index: number; pane: Pane; state: StateView }) {
  const { id, summary, localSides } = state;
  const failure = faultOf(state);
  return (
    <>
      {summary && failure && (summary.exists || failure.code !== "refused") && (
        <Banner text={`${failureText(failure)}${failure.code === "refused" ? "" : "\nThis is the last good read."}`}>
          {failure.code === "untrusted" && (
            <Remedy failure={failure} place={state} retry={() => engine.load({ state: id, again: true })} />
          )}
        </Banner>
      )}
      {summary?.exists && summary.format < CURRENT_FORMAT && (
        <Banner text={`This state has format ${summary.format}, and is read-only until it is upgraded.`}>
          <Button onClick={() => openReview({ kind: "upgrade", state: id })}>Upgrade…</Button>
        </Banner>
      )}
      {state.lock && summary && (
        <Banner text={`It was locked when it was read. ${describeLock({ ...state.lock, id: undefined })}`}>
          <Button onClick={() => openLock(state)}>Show the lock…</Button>
        </Banner>
      )}
      {state.caution && <Banner text={state.caution} />}
      {state.damaged && pane.tab !== "problems" && (
        <Banner tone="bad" text="This file is damaged. This is what could be recovered.">
          <Button onClick={() => updatePane(index, { tab: "problems" })}>Repair…</Button>
        </Banner>
      )}
      {localSides.map(({ name, path }) => (
        <Banner key={path} text={`${name} may hold work that this state lacks.`}>
          <Button onClick={() => openComparison(id, { kind: "file", path })}>Compare</Button>
        </Banner>
      ))}
    </>
  );
}
