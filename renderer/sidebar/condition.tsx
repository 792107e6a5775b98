// The one mark at the end of a state's row: whatever most needs the user, or else its size.

import type { StateView } from "../../shared/api/overview.ts";
import type { FailureCode, LockHolder } from "../../shared/failure.ts";
import { describeLock, formatCount, plural } from "../../shared/words.ts";
import { resolveConflict } from "../compare/choose-side.tsx";
import { closeComparison } from "../compare/store.ts";
import { faultOf } from "../engine/store.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { type PaneTab, show, updatePane } from "../panes/store.ts";
import { useAgo } from "../ui/ago.tsx";
import { Pill, Spinner, TallyText, type Tone } from "../ui/controls.tsx";

const WAITING_FOR: Partial<Record<FailureCode, [Tone, string]>> = {
  untrusted: ["plain", "untrusted"],
  "cli-unclear": ["warn", "choose CLI"],
  "cli-missing": ["warn", "no CLI"],
  "init-required": ["warn", "needs init"],
  credentials: ["warn", "sign in"],
  refused: ["warn", "unwritable"],
  unreachable: ["bad", "unreachable"],
  locked: ["warn", "locked"],
  "not-found": ["warn", "not found"],
  "version-mismatch": ["warn", "wrong version"],
};

function LockMark({ state, lock }: { state: StateView; lock: LockHolder }) {
  // A lock that is new, or that does not tell when it was taken, has no age.
  const [, age] = /(.*) ago$/.exec(useAgo(Date.parse(lock.created ?? ""))) ?? [];
  return (
    <button type="button" className="pill warn" title={describeLock(lock)} onClick={() => openLock(state)}>
      {age ? `locked ${age}` : "locked"}
    </button>
  );
}

export function Condition({ state }: { state: StateView }) {
  const { id, summary, staged, reading, localSides } = state;
  const failure = faultOf(state);
  const openTab = (tab: PaneTab) => (): void => {
    closeComparison();
    updatePane(show(id), { tab });
  };
  if (state.run?.awaitsConfirmation) {
    return (
      <button
        type="button"
        className="pill warn"
        title="A run waits for you, and holds the workspace"
        onClick={openTab("run")}
      >
        confirm run
      </button>
    );
  }
  if (localSides.length > 0 && (summary || !failure)) {
    return (
      <button
        type="button"
        className="pill bad"
        title={`Compare with ${localSides.map(({ name }) => name).join(" or ")}`}
        onClick={() => resolveConflict(state)}
      >
        {localSides.length > 1 ? `${localSides.length} conflicts` : "conflict"}
      </button>
    );
  }
  if (state.run?.active || (reading && !summary)) return <Spinner />;
  if (failure && failure.code !== "cancelled") {
    const [tone, text] = WAITING_FOR[failure.code] ?? ["bad", "unreadable"];
    return <Pill tone={tone}>{text}</Pill>;
  }
  if (state.lock) return <LockMark state={state} lock={state.lock} />;
  const { errors, warnings } = state.problems;
  if (errors > 0 || (warnings > 0 && !staged)) {
    return (
      <button type="button" className={`pill ${errors > 0 ? "bad" : "warn"}`} onClick={openTab("problems")}>
        {state.damaged ? "damaged" : errors > 0 ? plural(errors, "error") : plural(warnings, "warning")}
      </button>
    );
  }
  if (staged) return <TallyText tally={staged} whenNone="staged" />;
  if (state.caution) return <Pill tone="warn">in use</Pill>;
  if (!summary) return (state.remote || failure) && <span className="dim">not read</span>;
  return <span className="dim">{summary.exists ? formatCount(summary.instances) : "empty"}</span>;
}
