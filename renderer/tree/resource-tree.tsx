import { SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import type { Row } from "../../shared/api/browse.ts";
import type { StateView } from "../../shared/api/overview.ts";
import { actionsFor, actionsOf } from "../commands/actions.tsx";
import { useDrag, useDropTarget } from "../drag/drag.tsx";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { clearSelection, type Pane, paneAt, setFilter, toggleRow, updatePane } from "../panes/store.ts";
import { Banner, Empty } from "../ui/controls.tsx";
import { showMenu } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { indexAfterKey, type PickMode, pickMode, useVirtualRows } from "../ui/virtual.ts";
import { CodeCounts } from "./code-counts.tsx";
import { TreeRow } from "./tree-row.tsx";
import "./tree.css";

/** Rows are fetched in steps of a page, with one page to spare above and two below. */
const PAGE = 48;

const FILTER_HELP =
  "Filter by words of the address, or by type:, module:, provider:, is:tainted, is:deposed, is:data, is:managed, is:staged, is:state-only or is:code-only.";

export function ResourceTree({
  index,
  pane,
  state,
  whenEmpty,
}: {
  index: number;
  pane: Pane;
  state: StateView;
  whenEmpty: ReactNode;
}) {
  const { filter, toggled, selection, cursor } = pane;
  const view = { state: state.id, filter, toggled };
  const [page, setPage] = useState(0);
  const { value, request, failure } = useQuery(
    "rows",
    { view, start: Math.max(0, page - 1) * PAGE, end: (page + 3) * PAGE },
    state.revision,
  );
  const total = value?.total ?? 0;
  const { scroller, rows: visible, height, scrollTo } = useVirtualRows(total);
  const pageInView = Math.floor((visible[0]?.index ?? 0) / PAGE);
  if (pageInView !== page) setPage(pageInView);

  const start = request?.start ?? 0;
  const rowAt = (at: number): Row | undefined => value?.rows[at - start];
  // Rows above the cursor may have come or gone since it was placed.
  const loadedAt = value?.rows.findIndex(({ id }) => id === cursor?.id) ?? -1;
  const cursorAt = loadedAt === -1 ? (cursor?.index ?? -1) : start + loadedAt;

  const [scrolledTo, setScrolledTo] = useState<Pane["cursor"]>();
  const isCurrent = request?.view.toggled.length === toggled.length;
  useEffect(() => {
    if (!cursor || cursor === scrolledTo || !isCurrent || cursor.index >= total) return;
    scrollTo(cursor.index, { align: cursor.center ? "center" : "auto" });
    setScrolledTo(cursor);
  }, [cursor, scrolledTo, isCurrent, total, scrollTo]);

  useDropTarget(scroller, { pane: index, state: state.id });
  const isReceiving = useDrag(({ spot }) => spot?.pane === index && !spot.module);

  async function pick(
    at: number,
    mode: PickMode,
    anchor = mode === "range" ? paneAt(index).anchor : at,
  ): Promise<void> {
    const [first, last] = [Math.min(anchor, at), Math.max(anchor, at)];
    const isLoaded = request?.view.filter === filter && rowAt(first) && rowAt(last);
    const rows = isLoaded
      ? (value?.rows.slice(first - start, last - start + 1) ?? [])
      : (await engine.rows({ view, start: first, end: last + 1 })).rows;
    const row = rows[at - first];
    if (!row) return;
    const next = new Map(mode === "toggle" ? selection : []);
    // A range takes only what the filter shows, not the whole of each module around it.
    const taken = rows.length > 1 ? rows.filter(({ partial, code }) => !partial && code !== "only in code") : rows;
    if (!next.delete(row.id)) for (const { id, target } of taken) next.set(id, target);
    updatePane(index, { selection: next, cursor: { index: at, id: row.id }, anchor });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rowAt(cursorAt);
    const moved = indexAfterKey(event, cursorAt, total);
    const wantsOpen = { ArrowRight: true, ArrowLeft: false, Enter: !row?.expanded, " ": !row?.expanded }[event.key];
    const passed = moved !== undefined && pickMode(event) === "toggle" && rowAt(moved);
    if (passed) updatePane(index, { cursor: { index: moved, id: passed.id } });
    else if (event.key === "x" && row && pickMode(event) === "only") void reporting(() => pick(cursorAt, "toggle"));
    else if (moved !== undefined) void reporting(() => pick(moved, event.shiftKey ? "range" : "only"));
    else if (event.key === "a" && pickMode(event) === "toggle") void reporting(() => pick(0, "range", total - 1));
    else if (event.key === "Escape") clearSelection(index);
    else if (!row || wantsOpen === undefined || pickMode(event) !== "only") return;
    else if (row.expanded === !wantsOpen) toggleRow(index, row.id);
    else if (event.key === "ArrowLeft") {
      const parent = value?.rows.findLastIndex(({ depth }, at) => start + at < cursorAt && depth < row.depth) ?? -1;
      if (parent !== -1) void pick(start + parent, "only");
    }
    event.preventDefault();
  }

  function changeFilter(text: string): void {
    setFilter(index, text);
    scroller.current?.scrollTo(0, 0);
  }

  function onFilterKey(event: KeyboardEvent): void {
    if (event.key === "Escape") changeFilter("");
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    scroller.current?.focus();
    void pick(0, "only");
  }

  const prefix = useId();
  return (
    <>
      <div className="pane-filter">
        <input
          className="input"
          aria-label="Filter"
          title={FILTER_HELP}
          placeholder="Filter, e.g. type:aws_subnet is:tainted"
          value={filter}
          onChange={({ target }) => changeFilter(target.value)}
          onKeyDown={onFilterKey}
        />
      </div>
      {failure && <Banner tone="bad" text={failure.message} />}
      {/* biome-ignore lint/a11y: it is a tree, except while it holds only a message */}
      <div
        ref={scroller}
        className={`tree fill scroll ${total === 0 ? "stack" : ""} ${isReceiving ? "receiving" : ""}`}
        role={value?.total === 0 ? "group" : "tree"}
        aria-label={`Resources of ${state.label}`}
        aria-multiselectable={total > 0 || undefined}
        aria-activedescendant={visible.some((row) => row.index === cursorAt) ? prefix + cursorAt : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => showMenu(event, actionsFor("Resource"))}
      >
        {value?.total === 0 &&
          (request?.view.filter ? <Empty icon={SearchX} title="Nothing matches" text={FILTER_HELP} /> : whenEmpty)}
        <div className="virtual" style={{ height: total === 0 ? 0 : height }}>
          {visible.map(({ index: at, style }) => {
            const row = rowAt(at);
            return (
              row && (
                <TreeRow
                  key={`${row.id} ${row.id === rowAt(at - 1)?.id ? at : ""}`}
                  id={prefix + at}
                  pane={index}
                  state={state.id}
                  row={row}
                  style={style}
                  selected={selection.has(row.id)}
                  hasCursor={at === cursorAt}
                  onClick={(event) => reporting(() => pick(at, pickMode(event)))}
                  onContextMenu={(event) => {
                    if (!selection.has(row.id)) void pick(at, "only");
                    showMenu(
                      event,
                      row.code === "only in code" ? actionsOf(["importObject", "copyAddress"]) : actionsFor("Resource"),
                    );
                  }}
                />
              )
            );
          })}
        </div>
      </div>
      {value && (
        <CodeCounts
          onlyInState={value.onlyInState}
          onlyInCode={value.onlyInCode}
          filter={filter}
          onFilter={changeFilter}
        />
      )}
    </>
  );
}
