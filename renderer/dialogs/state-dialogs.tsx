import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { plural } from "../../shared/words.ts";
import { openComparison } from "../compare/store.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { show } from "../panes/store.ts";
import { SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { StateField } from "./state-field.tsx";

export function ProviderDialog({ state }: { state: StateView }) {
  const providers = useQuery("providers", { state: state.id }).value ?? [];
  const [chosen, setChosen] = useState<string>();
  const [to, setTo] = useState("");
  const from = chosen ?? providers[0]?.source ?? "";
  return (
    <FormDialog
      title={`Replace a provider in ${state.label}`}
      action="Stage replacement"
      hint="Aliases are kept."
      disabled={!from}
      onSubmit={() => engine.stageProvider({ state: state.id, from, to })}
    >
      <SelectField
        label="Replace"
        value={from}
        options={providers.map(({ source, resources }) => [source, `${source} (${plural(resources, "resource")})`])}
        onChange={setChosen}
      />
      <TextField label="With" placeholder="[host/]namespace/type" value={to} onChange={setTo} autoFocus />
    </FormDialog>
  );
}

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

export function CompareStateDialog({ state, first }: { state: StateView; first: string }) {
  const [other, setOther] = useState(first);
  return (
    <FormDialog
      title={`Compare with ${state.label}`}
      action="Compare"
      hint={`A merge would write to ${state.label} only.`}
      onSubmit={() => void openComparison(state.id, { kind: "state", id: other })}
    >
      <StateField label="Other state" value={other} except={state.id} onChange={setOther} autoFocus />
      <p className="dim">
        A merge copies, and the other state goes on tracking its objects. To join two roots, use “Move everything to…”
        in the State menu.
      </p>
    </FormDialog>
  );
}
