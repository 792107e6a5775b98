import { Copy } from "lucide-react";
import { useRef, useState } from "react";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { copy } from "../ui/copy.ts";
import { reporting, toast } from "../ui/toasts.tsx";

function formatSize(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function HistoryStorage() {
  const [isAsking, setAsking] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const { value: usage, failure, again } = useQuery("historyUsage", undefined);
  if (!usage) return <p className="dim prose">{failure?.message ?? "Measuring…"}</p>;

  function stopAsking(): void {
    setAsking(false);
    opener.current?.focus();
  }

  async function clear(): Promise<void> {
    stopAsking();
    await engine.clearHistory();
    const { snapshots } = await engine.historyUsage();
    toast(snapshots > 0 ? `Cleared, but for ${plural(snapshots, "snapshot")} that an Apply may need` : "Cleared");
    again();
  }

  return (
    <>
      <div className="line">
        <span className="stack fill">
          <span>
            {usage.snapshots > 0
              ? `${formatSize(usage.bytes)} in ${plural(usage.snapshots, "encrypted snapshot")}`
              : "Nothing is kept yet"}
          </span>
          <span className="mono prose dim">{usage.folder}</span>
        </span>
        <IconButton icon={Copy} label="Copy the folder's path" onClick={() => copy(usage.folder, "the path")} />
        <Button ref={opener} aria-expanded={isAsking} onClick={() => setAsking(!isAsking)}>
          Clear history…
        </Button>
      </div>
      {isAsking && (
        <div className="clear-question" role="alert">
          <p>
            Delete every state's snapshots for good? For a remote state they may be its only backups. What an
            interrupted Apply needs is kept, as are the last minute's snapshots and all .backup files.
          </p>
          <div className="line">
            <Button autoFocus onClick={stopAsking}>
              Keep them
            </Button>
            <Button look="danger" onClick={() => reporting(clear)}>
              Delete the snapshots
            </Button>
          </div>
        </div>
      )}
    </>
  );
}
