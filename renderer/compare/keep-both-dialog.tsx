import { useState } from "react";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import type { Side } from "../../shared/reconcile/merge.ts";
import { SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { decide } from "./store.ts";

export function KeepBothDialog({ comparison: { names }, entry }: { comparison: Comparison; entry: EntryView }) {
  const [renamed, setRenamed] = useState<Side>("local");
  const [address, setAddress] = useState(entry.spareAddress ?? "");
  return (
    <FormDialog
      title={`Keep both objects at ${entry.address}`}
      action="Keep both"
      onSubmit={() => decide({ choice: "both", rename: { side: renamed, address } })}
    >
      <SelectField
        label="Rename the object from"
        value={renamed}
        options={Object.entries(names)}
        onChange={(side) => setRenamed(side as Side)}
      />
      <TextField label="New address" value={address} onChange={setAddress} autoFocus />
      <p className="dim">Add the new address to your code, or the next run destroys that object.</p>
    </FormDialog>
  );
}
