import { useState } from "react";
import type { ExportFormat } from "../../shared/api/requests.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useQuery } from "../engine/use-query.ts";
import { CodeFiles } from "../ui/code-files.tsx";
import { Button, Empty, Loading } from "../ui/controls.tsx";
import { closeDialog, Dialog, DialogBar } from "../ui/dialog.tsx";
import { firstLines } from "../ui/first-lines.ts";
import { Tabs } from "../ui/tabs.tsx";
import { reporting, toast } from "../ui/toasts.tsx";
import "./export.css";

const FORMATS: Record<ExportFormat, string> = {
  blocks: "Terraform blocks",
  script: "Shell script",
  tfmigrate: "tfmigrate",
};

async function save(format: ExportFormat): Promise<void> {
  const [folder] = await desktop.choose({ kind: "folders" });
  if (!folder) return;
  await engine.saveCode({ format, folder });
  toast(`Saved in ${folder}`);
}

const MOST_REMARKS = 100;

function Remarks({ title, tone, lines = [] }: { title: string; tone: string; lines?: string[] }) {
  return (
    lines.length > 0 && (
      <section className={`export-remarks ${tone}`} aria-label={title}>
        <h3>{title}</h3>
        <ul className="prose">
          {firstLines(lines, MOST_REMARKS).map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </section>
    )
  );
}

export function ExportDialog() {
  const [format, setFormat] = useState<ExportFormat>("blocks");
  const { value, failure, pending } = useQuery("exportCode", { format });
  const { files = [], leftOut, caveats, notes } = value ?? {};
  return (
    <Dialog title="Export the staged changes as code" shape="wide">
      <Tabs<ExportFormat> label="Format" tabs={FORMATS} selected={format} onSelect={setFormat}>
        <div className="remarks scroll">
          <Remarks title="Left out" tone="bad" lines={leftOut} />
          <Remarks title="Check first" tone="warn" lines={caveats} />
          <Remarks title="Good to know" tone="dim" lines={notes} />
        </div>
        {files.length > 0 ? (
          <CodeFiles files={files} />
        ) : pending ? (
          <Loading text="Writing the code" />
        ) : (
          <Empty text={failure?.message ?? (value && "This format can express none of these changes.")} />
        )}
      </Tabs>
      <DialogBar hint="The changes stay staged. Discard them once the code is to do the job instead.">
        <Button onClick={closeDialog}>Close</Button>
        <Button look="primary" disabled={files.length === 0} onClick={() => reporting(() => save(format))}>
          Save to a folder…
        </Button>
      </DialogBar>
    </Dialog>
  );
}
