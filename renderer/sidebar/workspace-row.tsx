import { Check, Columns2, Lock } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import type { StateId } from "../../shared/changes/change.ts";
import type { FailureCode } from "../../shared/failure.ts";
import { describeLock, formatCount, plural } from "../../shared/words.ts";
import { actionsFor } from "../commands/actions.tsx";
import { resolveConflict } from "../compare/choose-side.tsx";
import { closeComparison, useCompare } from "../compare/store.ts";
import { useDrag, useDropTarget } from "../drag/drag.tsx";
import { useStateView } from "../engine/store.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { type PaneTab, show, showBeside, updatePane, usePanes } from "../panes/store.ts";
import { IconButton, Pill, Spinner, TallyText, type Tone } from "../ui/controls.tsx";
import { showMenu } from "../ui/menu.tsx";
import { indexAfterKey, pickMode } from "../ui/virtual.ts";

const WAITING_FOR: Partial<Record<FailureCode, [Tone, string]>> = {
  untrusted: ["plain", "untrusted"],
  "cli-unclear": ["warn", "choose CLI"],
  "cli-missing": ["warn", "no CLI"],
  "init-required": ["warn", "needs init"],
  credentials: ["warn", "sign in"],
  refused: ["warn", "unwritable"],
  unreachable: ["bad", "unreachable"],
  cancelled: ["plain", "not read"],
  locked: ["warn", "locked"],
  "not-found": ["warn", "not found"],
  "version-mismatch": ["warn", "wrong version"],
};

function Condition({ state }: { state: StateView }) {
  const { id, summary, failure, staged, reading, localSides } = state;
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
  if (failure) {
    const [tone, text] = WAITING_FOR[failure.code] ?? ["bad", "unreadable"];
    return <Pill tone={tone}>{text}</Pill>;
  }
  if (state.lock) {
    return (
      <button type="button" className="pill warn" title={describeLock(state.lock)} onClick={() => openLock(state)}>
        locked
      </button>
    );
  }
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
  return summary && <span className="dim">{summary.exists ? formatCount(summary.instances) : "empty"}</span>;
}

function stepThroughStates(event: KeyboardEvent<HTMLElement>): void {
  const names = [...document.querySelectorAll<HTMLElement>(".workspace-name")];
  const next = indexAfterKey(event, names.indexOf(event.currentTarget), names.length);
  if (next === undefined) return;
  event.preventDefault();
  names[next]?.focus();
}

export function Workspace({ id, hasSiblings }: { id: StateId; hasSiblings?: boolean }) {
  const state = useStateView(id);
  const compared = useCompare((store) => store.state);
  const isInPane = usePanes(({ panes }) => panes.some((pane) => pane.state === id));
  const isReceiving = useDrag(({ spot }) => spot?.state === id && spot.pane === undefined);
  const element = useRef<HTMLLIElement>(null);
  useDropTarget(element, { state: id });
  const isShown = compared ? compared === id : isInPane;

  const open = (beside: boolean): void => {
    closeComparison();
    (beside ? showBeside : show)(id);
  };
  return (
    <li
      ref={element}
      className={`workspace line ${isShown ? "shown" : ""} ${isReceiving ? "receiving" : ""}`}
      aria-label={state?.label}
      onContextMenu={(event) => {
        open(false);
        showMenu(event, actionsFor("State"));
      }}
    >
      <button
        type="button"
        className="workspace-name line fill"
        title={state?.location}
        aria-current={isShown}
        onKeyDown={stepThroughStates}
        onClick={(event) => open(pickMode(event) !== "only")}
      >
        <span className="clip">{state?.name}</span>
        {hasSiblings && state?.selected && (
          <Check aria-label="selected">
            <title>The workspace that Terraform uses</title>
          </Check>
        )}
        {state?.readOnly && <Lock aria-label="read-only" />}
      </button>
      <IconButton className="on-hover" icon={Columns2} label="Open beside" onClick={() => open(true)} />
      {state && <Condition state={state} />}
    </li>
  );
}
