import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, type KeyboardEvent, useRef } from "react";

const ROW_HEIGHT = 27;
const PADDING = 6;

/** Rows of one height, of which only those in view are drawn. */
export function useVirtualRows(count: number, height = ROW_HEIGHT) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 8,
    paddingStart: PADDING,
    paddingEnd: PADDING,
  });
  const rows = virtualizer
    .getVirtualItems()
    .map(({ index, start }) => ({ index, style: { top: start, height } satisfies CSSProperties }));
  return { scroller, rows, height: virtualizer.getTotalSize(), scrollTo: virtualizer.scrollToIndex };
}

/** Where a navigation key takes the cursor, if it is one. */
export function indexAfterKey({ key }: KeyboardEvent, index: number, count: number): number | undefined {
  const moves: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: 20,
    PageUp: -20,
    End: count,
    Home: -count,
  };
  const move = moves[key];
  return move === undefined || count === 0 ? undefined : Math.max(0, Math.min(count - 1, index + move));
}

export type PickMode = "only" | "toggle" | "range";

export const pickMode = (event: { shiftKey: boolean; ctrlKey: boolean; metaKey: boolean }): PickMode =>
  event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "toggle" : "only";
