import { Ellipsis, History } from "lucide-react";
import { type CSSProperties, useState } from "react";
import type { TimelineEntry } from "../../shared/api/compare.ts";
import type { StateView } from "../../shared/api/overview.ts";
import { openComparison } from "../compare/store.ts";
import { useQuery } from "../engine/use-query.ts";
import { Ago } from "../ui/ago.tsx";
import { Banner, Button, Empty, IconButton, Loading, TallyText } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { type Action, showMenu } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { useVirtualRows } from "../ui/virtual.ts";
import { exportVersion, restore, revert } from "./actions.ts";
import { VersionsDialog } from "./versions-dialog.tsx";
import "./history.css";

function VersionRow({
  state,
  entries,
  at,
  style,
}: {
  state: StateView;
  entries: TimelineEntry[];
  at: number;
  style: CSSProperties;
}) {
  const { version, title, source, time, apply } = entries[at] as TimelineEntry;
  const previous = entries[at + 1]?.version;
  const { value: summary, failure } = useQuery(
    "versionSummary",
    { version, previous },
    version.kind === "state" ? state.revision : "",
  );
  const diff = (from: number, to: number) => (): void =>
    showDialog(<VersionsDialog state={state} entries={entries} from={from} to={to} />);
  const offered: (Action | false | "" | undefined)[] = [
    previous && { label: "Show what changed", run: diff(at + 1, at) },
    at > 0 && { label: "Compare with now, or restore some resources…", run: diff(at, 0) },
    at > 0 && { label: "Restore the whole state to this", run: () => restore(state, version) },
    at > 0 && { label: "Merge into the current state…", run: () => openComparison(state.id, version) },
    apply && { label: "Revert this Apply", run: () => revert(apply) },
    { label: "Export as a state file…", run: () => exportVersion(version) },
  ];
  const actions = offered.flatMap((action) => action || []);
  return (
    <li className="virtual-row version line" style={style} onContextMenu={(event) => showMenu(event, actions)}>
      <button type="button" className="stack fill" title={title} onClick={previous ? diff(at + 1, at) : diff(at, 0)}>
        <span className="line">
          <span className="clip">{title}</span>
        </span>
        <span className="line dim">
          <span className="clip">
            {summary && `serial ${summary.serial} · `}
            {version.kind !== "state" && <Ago time={time} />}
            {version.kind !== "state" && " · "}
            {failure ? "unreadable" : source}
          </span>
        </span>
      </button>
      {summary?.tally && <TallyText tally={summary.tally} />}
      {apply && (
        <button type="button" className="pill" onClick={() => reporting(() => revert(apply))}>
          Revert
        </button>
      )}
      <IconButton icon={Ellipsis} label="Version actions" onClick={(event) => showMenu(event, actions)} />
    </li>
  );
}

export function Timeline({ state }: { state: StateView }) {
  const [pages, setPages] = useState(1);
  const revision = `${state.revision} ${state.summary?.readAt}`;
  const { value: whole, failure, pending } = useQuery("timeline", { state: state.id, pages }, revision);
  // Our own snapshots matter most when the backend is down, so they do not wait for it.
  const own = useQuery("timeline", state.remote && !whole ? { state: state.id, pages: 0 } : null, revision).value;
  const value = whole ?? (own?.entries.some(({ version }) => version.kind !== "state") ? own : undefined);
  const entries = value?.entries;
  const { scroller, rows, height } = useVirtualRows(entries?.length ?? 0, 50);
  if (failure) return <Empty icon={History} title="The history cannot be read" text={failure.message} />;
  if (!value || !entries) return <Loading text="Reading the history" />;
  if (!value.failure && entries.every(({ version }) => version.kind === "state")) {
    return (
      <Empty
        icon={History}
        title="No history yet"
        text="Versions appear here as Statecraft writes this state or reads it from a backend, along with Terraform's own backups."
      />
    );
  }
  return (
    <>
      {value.failure && <Banner text={value.failure} />}
      <div ref={scroller} className="fill scroll">
        <ul className="virtual" style={{ height }} aria-label="Versions">
          {rows.map(({ index, style }) => (
            <VersionRow
              key={JSON.stringify([entries[index]?.time, entries[index]?.version])}
              state={state}
              entries={entries}
              at={index}
              style={style}
            />
          ))}
        </ul>
        {value.hasOlder && (
          <div className="line" style={{ justifyContent: "center", padding: 10 }}>
            <Button disabled={pending} onClick={() => setPages(pages + 1)}>
              Show older versions
            </Button>
          </div>
        )}
      </div>
    </>
  );
}
