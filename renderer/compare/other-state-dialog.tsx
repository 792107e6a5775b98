import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { StateField } from "../panes/state-field.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { openComparison } from "./store.ts";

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
