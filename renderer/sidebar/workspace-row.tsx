import { Check, Columns2, Lock } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import type { StateId } from "../../shared/changes/change.ts";
import { actionsFor } from "../commands/actions.tsx";
import { closeComparison, useCompare } from "../compare/store.ts";
import { useDrag, useDropTarget } from "../drag/drag.tsx";
import { useStateView } from "../engine/store.ts";
import { show, showBeside, usePanes } from "../panes/store.ts";
import { IconButton } from "../ui/controls.tsx";
import { Path } from "../ui/long-text.tsx";
import { showMenu } from "../ui/menu.tsx";
import { indexAfterKey, pickMode } from "../ui/virtual.ts";
import { Condition } from "./condition.tsx";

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
        <Path text={state?.name} />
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
