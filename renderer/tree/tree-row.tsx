import { ChevronRight } from "lucide-react";
import { type CSSProperties, type MouseEvent, useEffect, useRef } from "react";
import type { Row } from "../../shared/api/browse.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { isWithinModule } from "../../shared/state/address.ts";
import { formatTarget } from "../../shared/state/target.ts";
import { makeDraggable, useDrag, useDropTarget } from "../drag/drag.tsx";
import { toggleRow } from "../panes/store.ts";
import { Pill } from "../ui/controls.tsx";
import { Name } from "../ui/long-text.tsx";
import { MarkPill } from "./mark-pill.tsx";

const INDENT = 16;
const OPEN_ON_HOVER_MS = 900;

interface Props {
  id: string;
  pane: number;
  state: StateId;
  row: Row;
  style: CSSProperties;
  selected: boolean;
  hasCursor: boolean;
  onClick(event: MouseEvent): void;
  onContextMenu(event: MouseEvent): void;
}

export function TreeRow({ id, pane, state, row, style, selected, hasCursor, onClick, onContextMenu }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const { target, expanded, mark } = row;
  const isGoing = row.code === "only in code" || mark?.kind === "leaving" || mark?.kind === "forgotten";
  const latest = useRef(row);
  latest.current = row;

  useEffect(
    () => (isGoing ? undefined : makeDraggable(element.current as HTMLElement, pane, () => latest.current)),
    [pane, isGoing],
  );
  useDropTarget(element, {
    pane,
    state,
    module: target.module || undefined,
    address: row.code === "only in code" ? formatTarget(target) : undefined,
  });

  const receiver = useDrag(({ spot }) =>
    spot?.pane === pane && spot.module && isWithinModule(target.module, spot.module) ? spot.module : undefined,
  );
  const isReceiver = target.scope === "module" && receiver === target.module;
  useEffect(() => {
    const timer =
      isReceiver && expanded === false ? setTimeout(() => toggleRow(pane, row.id), OPEN_ON_HOVER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isReceiver, expanded, pane, row.id]);

  const toggle = (event: MouseEvent): void => {
    event.stopPropagation();
    if (expanded !== undefined) toggleRow(pane, row.id);
  };
  const classes = [
    mark?.kind,
    row.code === "only in code" && "unbuilt",
    hasCursor && "cursor",
    receiver && "receiving",
    isReceiver && "receiver",
  ]
    .filter(Boolean)
    .join(" ");
  return (
    // biome-ignore lint/a11y: the tree holds the focus and handles the keys
    <div
      ref={element}
      id={id}
      className={`virtual-row tree-row line ${classes}`}
      style={{ ...style, paddingLeft: 10 + row.depth * INDENT }}
      role="treeitem"
      title={row.id.slice(target.scope.length + 1)}
      aria-describedby={`${id}-facts`}
      aria-level={row.depth + 1}
      aria-selected={selected}
      aria-expanded={expanded}
      onClick={onClick}
      onDoubleClick={toggle}
      onContextMenu={onContextMenu}
    >
      <span
        className={`twisty ${expanded ? "open" : ""}`}
        aria-hidden
        onClick={expanded === undefined ? undefined : toggle}
        onDoubleClick={(event) => event.stopPropagation()}
      >
        {expanded !== undefined && <ChevronRight />}
      </span>
      {/* The whole address names the row, and the rest describes it. */}
      <span className="tree-name mono" aria-hidden>
        <span className="clip dim">{row.prefix}</span>
        <Name text={row.label} />
      </span>
      <span id={`${id}-facts`} className="tree-facts" aria-hidden>
        {target.scope !== "module" && target.mode === "data" && row.prefix && <Pill>data</Pill>}
        {row.tainted && <Pill tone="warn">tainted</Pill>}
        {row.deposed && <Pill tone="warn">deposed</Pill>}
        {row.code && <span className={`pill in-code ${row.code === "only in code" ? "" : "warn"}`}>{row.code}</span>}
        <span className={`tree-note mono dim ${expanded === undefined ? "id clip" : ""}`}>
          {mark?.state ? "" : row.note}
        </span>
        {mark && <MarkPill mark={mark} here={state} />}
      </span>{" "}
    </div>
  );
}
