// Dragging rows. The engine judges each spot while the pointer is over it, and the hint says what a drop would do.

import {
  draggable,
  dropTargetForElements,
  monitorForElements,
} from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { disableNativeDragPreview } from "@atlaskit/pragmatic-drag-and-drop/utils/disable-native-drag-preview";
import { preventUnhandled } from "@atlaskit/pragmatic-drag-and-drop/utils/prevent-unhandled";
import { type RefObject, useEffect } from "react";
import { create } from "zustand";
import type { MovePreview, Row } from "../../shared/api/browse.ts";
import type { MoveRequest } from "../../shared/api/requests.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { outermost } from "../../shared/changes/destination.ts";
import { toFailure } from "../../shared/failure.ts";
import { formatKey, parseAddress } from "../../shared/state/address.ts";
import { describeTargets, type Target, targetId } from "../../shared/state/target.ts";
import { MoveDialog } from "../changes/move-dialog.tsx";
import { stageMove } from "../changes/stage-move.ts";
import { engine } from "../engine/connection.ts";
import { paneAt, updatePane } from "../panes/store.ts";
import type { Tone } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { clearToasts, reporting, toast } from "../ui/toasts.tsx";
import "./drag.css";

/** Without a pane, it is a workspace in the sidebar. With an address, it is a resource that only the code has. */
type Spot = { pane?: number; state: StateId; module?: string; address?: string };
type Load = { state: StateId; targets: Target[] };
type Hint = { text: string; tone: Tone };

export const useDrag = create<{ spot?: Spot; hint?: Hint; x: number; y: number }>(() => ({ x: 0, y: 0 }));

export function makeDraggable(element: HTMLElement, pane: number, row: () => Row): () => void {
  return draggable({
    element,
    getInitialData() {
      const { id, target } = row();
      if (!paneAt(pane).selection.has(id)) updatePane(pane, { selection: new Map([[id, target]]) });
      const { state, selection } = paneAt(pane);
      return { state, targets: outermost([...selection.values()]) };
    },
    onGenerateDragPreview: ({ nativeSetDragImage }) => disableNativeDragPreview({ nativeSetDragImage }),
  });
}

export function useDropTarget(ref: RefObject<HTMLElement | null>, { pane, state, module, address }: Spot): void {
  useEffect(
    () =>
      dropTargetForElements({
        element: ref.current as HTMLElement,
        getData: () => ({ pane, state, module, address }),
        getDropEffect: () => "move",
      }),
    [ref, pane, state, module, address],
  );
}

/** A resource dropped on code of its own type takes that code's address. */
function addressFor(target: Target, { address }: Spot): MoveRequest["addresses"] {
  if (!address || target.scope === "module" || parseAddress(address).type !== target.type) return undefined;
  return { [targetId(target)]: address + formatKey(target.scope === "resource" ? undefined : target.key) };
}

/** Outside any module, rows keep their addresses in another state, and go to the root module in their own. */
const requestFor = ({ state, targets }: Load, spot: Spot): MoveRequest => ({
  state,
  targets,
  toState: spot.state,
  module: spot.module ?? (spot.state === state && spot.pane !== undefined ? "" : undefined),
  addresses: targets.length === 1 && targets[0] ? addressFor(targets[0], spot) : undefined,
});

const onlyClashes = ({ obstacles }: MovePreview): boolean => obstacles.every(({ suggestion }) => suggestion);

function hintFor(preview: MovePreview): Hint {
  const { label, obstacles, notices } = preview;
  const refusal = obstacles.find(({ suggestion }) => !suggestion);
  if (refusal) return { text: refusal.message, tone: "bad" };
  if (obstacles[0]) return { text: `${obstacles[0].message}\nDrop to choose another name.`, tone: "warn" };
  return notices[0] ? { text: `${label}\n${notices[0]}`, tone: "warn" } : { text: label, tone: "accent" };
}

async function hover(load: Load, spot: Spot | undefined): Promise<void> {
  const { spot: last, hint } = useDrag.getState();
  if (hint && JSON.stringify(last) === JSON.stringify(spot)) return;
  const carrying: Hint = { text: describeTargets(load.targets), tone: "plain" };
  useDrag.setState({ spot, hint: carrying });
  if (!spot) return;
  const judged = await engine
    .previewMove(requestFor(load, spot))
    .then(hintFor, (error): Hint => ({ text: toFailure(error).message, tone: "bad" }));
  if (useDrag.getState().spot === spot) useDrag.setState({ hint: judged });
}

async function drop(request: MoveRequest): Promise<void> {
  const preview = await stageMove(request);
  if (preview.obstacles.length === 0) return;
  if (onlyClashes(preview)) showDialog(<MoveDialog request={request} clashes={preview.obstacles} />);
  else toast(hintFor(preview).text, "bad");
}

export function DragHint() {
  const { hint, x, y } = useDrag();
  useEffect(
    () =>
      monitorForElements({
        onDragStart() {
          preventUnhandled.start();
          // They would lie over the panes.
          clearToasts();
        },
        onDrag({ source, location: { current } }) {
          useDrag.setState({ x: current.input.clientX, y: current.input.clientY });
          void hover(source.data as Load, current.dropTargets[0]?.data as Spot | undefined);
        },
        onDropTargetChange: ({ source, location }) =>
          void hover(source.data as Load, location.current.dropTargets[0]?.data as Spot | undefined),
        onDrop({ source, location }) {
          const spot = location.current.dropTargets[0]?.data as Spot | undefined;
          const isRefused = useDrag.getState().hint?.tone === "bad";
          useDrag.setState({ spot: undefined, hint: undefined });
          if (spot && !isRefused) void reporting(() => drop(requestFor(source.data as Load, spot)));
        },
      }),
    [],
  );
  const side = x > innerWidth - 460 ? { right: innerWidth - x + 12 } : { left: x + 14 };
  return (
    hint && (
      <div className={`drag-hint ${hint.tone}`} style={{ ...side, top: y + 14 }} role="status">
        {hint.text}
      </div>
    )
  );
}
