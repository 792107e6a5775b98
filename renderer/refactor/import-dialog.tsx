import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { engine } from "../engine/connection.ts";
import { useStopPlanningOnClose } from "../engine/use-planning.ts";
import { reveal, show } from "../panes/store.ts";
import { Remedy } from "../roots/remedy.tsx";
import { TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";

export function ImportDialog({ state, initial = "" }: { state: StateView; initial?: string }) {
  const [address, setAddress] = useState(initial);
  const [id, setId] = useState("");
  useStopPlanningOnClose();

  async function stage(): Promise<void> {
    const { target, alsoIn } = await engine.stageImport({ state: state.id, address, id: id.trim() });
    if (alsoIn.length > 0)
      toast(
        `That object is tracked already, in ${alsoIn.join(" and ")}. Move it instead, or one root may destroy it under the other.`,
        "warn",
      );
    await reveal(show(state.id), target);
  }

  return (
    <FormDialog
      title={`Import into ${state.label}`}
      action="Stage import"
      hint="Its code must be there already."
      disabled={!address || !id.trim()}
      onSubmit={stage}
      remedy={(failure, retry) => <Remedy failure={failure} place={state} retry={retry} />}
    >
      <TextField
        label="Address"
        placeholder="aws_s3_bucket.logs"
        value={address}
        onChange={setAddress}
        autoFocus={!initial}
      />
      <TextField label="ID, as the provider imports it" value={id} onChange={setId} autoFocus={Boolean(initial)} />
    </FormDialog>
  );
}
