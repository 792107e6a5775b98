import { useState } from "react";
import type { ExportFormat } from "../../shared/api/requests.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { useQuery } from "../engine/use-query.ts";
import { CodeFiles } from "../ui/code-files.tsx";
import { Banner, Button, Empty } from "../ui/controls.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { reporting, toast } from "../ui/toasts.tsx";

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

export function ExportDialog() {
  const [format, setFormat] = useState<ExportFormat>("blocks");
  const { value, failure } = useQuery("exportCode", { format });
  const { files = [], caveats = [] } = value ?? {};
  return (
    <Dialog title="Export the staged changes as code" shape="wide">
      <Tabs<ExportFormat> label="Format" tabs={FORMATS} selected={format} onSelect={setFormat}>
        <div className="remarks scroll">{caveats.length > 0 && <Banner text={caveats.slice(0, 100).join("\n")} />}</div>
        {files.length > 0 ? (
          <CodeFiles files={files} />
        ) : (
          <Empty text={failure?.message ?? (value && "This format can express none of these changes.")} />
        )}
      </Tabs>
      <div className="bottom-bar line">
        <span className="fill clip dim">
          The changes stay staged. Discard them once the code is to do the job instead.
        </span>
        <Button onClick={closeDialog}>Close</Button>
        <Button look="primary" disabled={files.length === 0} onClick={() => reporting(() => save(format))}>
          Save to a folder…
        </Button>
      </div>
    </Dialog>
  );
}
