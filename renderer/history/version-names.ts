import { useEffect, useState } from "react";
import type { TimelineEntry } from "../../shared/api/compare.ts";
import { engine } from "../engine/connection.ts";

/** A serial costs a read of its whole version, so older ones get theirs when they are chosen. */
const READ_AHEAD = 20;
/** Above this many instances, reading ahead would hold up the comparison itself. */
const LARGE = 10_000;

const keyOf = ({ version }: TimelineEntry): string => JSON.stringify(version);

/** A name for each version in a picker. Serials join them as they are read, those of the `chosen` first. */
export function useVersionNames(entries: readonly TimelineEntry[], chosen: readonly number[]): string[] {
  const [serials, setSerials] = useState<Record<string, number | "unreadable">>({});
  const [readAhead, setReadAhead] = useState(READ_AHEAD);
  const wanted = [...chosen.flatMap((at) => entries[at] ?? []), ...entries.slice(0, readAhead)];
  const next = wanted.map(keyOf).find((key) => !(key in serials));
  useEffect(() => {
    if (next === undefined) return;
    void engine
      .versionSummary({ version: JSON.parse(next) })
      .then(
        ({ serial, instances }) => {
          if (instances > LARGE) setReadAhead(0);
          return serial;
        },
        () => "unreadable" as const,
      )
      .then((serial) => setSerials((known) => ({ ...known, [next]: serial })));
  }, [next]);

  return entries.map((entry) => {
    const { version, title, time, source } = entry;
    const serial = serials[keyOf(entry)];
    const origin = version.kind === "state" ? [] : [new Date(time).toLocaleString(), source];
    return [typeof serial === "number" ? `serial ${serial}` : serial, title, ...origin].filter(Boolean).join(" · ");
  });
}
