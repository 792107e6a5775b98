import { useState } from "react";
import { engine } from "../engine/connection.ts";
import { show } from "../panes/store.ts";
import { TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";

export function WorkspaceDialog({ root }: { root: string }) {
  const [name, setName] = useState("");
  async function create(): Promise<void> {
    const created = await engine.createWorkspace({ root, name });
    if (created.show) show(created.show);
  }
  return (
    <FormDialog title="New workspace" action="Create" hint="The selected workspace stays as it is." onSubmit={create}>
      <TextField label="Name" value={name} onChange={setName} autoFocus />
    </FormDialog>
  );
}
