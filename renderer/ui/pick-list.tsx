import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from "react";
import { indexAfterKey, type PickMode, pickMode, useVirtualRows } from "./virtual.ts";

/** A row without an ID is a heading. */
export interface ListRow {
  id?: string;
  render(): ReactNode;
}

interface Props {
  label: string;
  rows: readonly ListRow[];
  /** The last is the one in focus. */
  picked: readonly string[];
  onPick(ids: string[]): void;
  multiple?: boolean;
  autoFocus?: boolean;
}

export function PickList({ label, rows, picked, onPick, multiple, autoFocus }: Props) {
  const { scroller, rows: visible, height, scrollTo } = useVirtualRows(rows.length);
  const prefix = useId();
  const anchor = useRef(0);
  const cursor = picked.length > 0 ? rows.findIndex(({ id }) => id === picked.at(-1)) : -1;
  const chosen = new Set(picked);

  useEffect(() => {
    if (cursor !== -1) scrollTo(cursor);
  }, [cursor, scrollTo]);
  useEffect(() => {
    if (autoFocus) scroller.current?.focus();
  }, [autoFocus, scroller]);

  function pick(index: number, mode: PickMode): void {
    const id = rows[index]?.id;
    if (id === undefined) return;
    if (picked.length === 1 && mode === "range") anchor.current = cursor;
    const span = rows
      .slice(Math.min(anchor.current, index), Math.max(anchor.current, index) + 1)
      .flatMap((row) => row.id ?? []);
    const others = (mode === "range" ? span : picked).filter((other) => other !== id);
    if (!multiple || mode === "only") onPick([id]);
    else onPick(mode === "toggle" && chosen.has(id) ? others : [...others, id]);
    if (mode !== "range") anchor.current = index;
  }

  function onKeyDown(event: KeyboardEvent): void {
    const index = indexAfterKey(event, cursor, rows.length);
    if (index !== undefined) {
      const isOption = ({ id }: ListRow, at: number): boolean =>
        id !== undefined && (index > cursor || event.key === "Home" ? at >= index : at <= index);
      pick(
        index > cursor || event.key === "Home" ? rows.findIndex(isOption) : rows.findLastIndex(isOption),
        event.shiftKey ? "range" : "only",
      );
    } else if (multiple && event.key === "a" && pickMode(event) === "toggle")
      onPick(rows.flatMap((row) => row.id ?? []));
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={scroller}
      className="fill scroll"
      role="listbox"
      aria-label={label}
      aria-multiselectable={multiple}
      aria-activedescendant={cursor === -1 ? undefined : prefix + cursor}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div className="virtual" style={{ height }}>
        {visible.map(({ index, style }) => {
          const { id, render } = rows[index] as ListRow;
          return id === undefined ? (
            <div key={index} className="virtual-row line" style={style}>
              {render()}
            </div>
          ) : (
            // biome-ignore lint/a11y: the list holds the focus and handles the keys
            <div
              key={index}
              id={prefix + index}
              className={`virtual-row line ${index === cursor ? "cursor" : ""}`}
              style={style}
              role="option"
              aria-selected={chosen.has(id)}
              onClick={(event) => pick(index, pickMode(event))}
            >
              {render()}
            </div>
          );
        })}
      </div>
    </div>
  );
}
