import { useState } from "react";
import type { StateId } from "../../shared/changes/change.ts";
import { formatTarget, type Target } from "../../shared/state/target.ts";
import { Json } from "../editor/lazy.tsx";
import { engine } from "../engine/connection.ts";
import { FormDialog, showDialog } from "../ui/dialog.tsx";

export function EditDialog({
  title,
  action,
  text,
  line,
  hint = "A masked value keeps its secret unless you replace it.",
  onSubmit,
}: {
  line?: number;
  hint?: string;
  title: string;
  action: string;
  text: string;
  onSubmit(json: string): unknown;
}) {
  const [edited, setEdited] = useState(text);
  return (
    <FormDialog
      title={title}
      shape="wide"
      action={action}
      hint={hint}
      onSubmit={() => onSubmit(edited)}
      holdsWork={edited !== text}
    >
      <Json label={title} text={text} line={line} onChange={setEdited} />
    </FormDialog>
  );
}

export async function editInstance(state: StateId, target: Target): Promise<void> {
  const { text, basis } = await engine.json({ state, target, form: "editable" });
  showDialog(
    <EditDialog
      title={`Edit ${formatTarget(target)}`}
      action="Stage edit"
      text={text}
      onSubmit={(json) => engine.stageEdit({ state, target, json, basis })}
    />,
  );
}
