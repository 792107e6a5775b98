import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";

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
      disabled={!from || !to.trim()}
      onAbandon={() => engine.cancelStaging()}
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
