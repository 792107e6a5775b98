import { useState } from "react";
import { engine } from "../engine/connection.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { Json } from "./lazy.tsx";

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
      onAbandon={() => engine.cancelStaging()}
      onSubmit={() => onSubmit(edited)}
      holdsWork={edited !== text}
    >
      <Json label={title} text={text} line={line} onChange={setEdited} />
    </FormDialog>
  );
}
