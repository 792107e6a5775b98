import { useState } from "react";
import type { OwnerReference } from "../../shared/api/requests.ts";
import { fail } from "../../shared/failure.ts";
import { STATE_SUFFIX } from "../../shared/namespace.ts";
import { showOpened } from "../app/open.ts";
import { engine } from "../engine/connection.ts";
import { desktop } from "../engine/desktop.ts";
import { openReview } from "../review/review-dialog.tsx";
import { SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";

const NO_OWNER: OwnerReference = { apiVersion: "", kind: "", name: "", uid: "" };

const OWNER_FIELDS: [keyof OwnerReference, label: string, example: string][] = [
  ["apiVersion", "API version", "extensions.gardener.cloud/v1alpha1"],
  ["kind", "Kind", "Infrastructure"],
  ["name", "Owner's name", ""],
  ["uid", "UID", ""],
];

/** Creates a state's ConfigMap or, given the name of one, updates it from a file. */
export function ConfigMapDialog({ project, existing }: { project: string; existing?: string }) {
  const [typed, setTyped] = useState(existing ?? "");
  const [content, setContent] = useState(existing ? "file" : "empty");
  const [hasOwner, setHasOwner] = useState(false);
  const [owner, setOwner] = useState(NO_OWNER);

  async function submit(): Promise<void> {
    if (hasOwner && Object.values(owner).includes("")) fail("bad-request", "An owner reference needs all four fields.");
    const name = typed.endsWith(STATE_SUFFIX) ? typed : typed + STATE_SUFFIX;
    const request = { project, name, owner: hasOwner ? owner : undefined };
    if (content === "empty") return showOpened(await engine.createConfigMap(request));
    const [path] = await desktop.choose({ kind: "state-file" });
    if (path) openReview({ kind: "upload", ...request, path });
  }

  return (
    <FormDialog
      title={existing ? `Update ${existing} from a file` : "New state ConfigMap"}
      action={content === "empty" ? "Create" : "Choose the file…"}
      hint={content === "empty" ? "An existing one is never overwritten." : "You review it before it is written."}
      disabled={!typed}
      onSubmit={submit}
    >
      {!existing && (
        <>
          <TextField
            label="Name"
            placeholder={`NAME.PURPOSE${STATE_SUFFIX}`}
            value={typed}
            onChange={setTyped}
            autoFocus
          />
          <SelectField
            label="Content"
            value={content}
            options={[
              ["empty", "Empty"],
              ["file", "From a state file"],
            ]}
            onChange={setContent}
          />
        </>
      )}
      <label className="line">
        <input type="checkbox" checked={hasOwner} onChange={({ target }) => setHasOwner(target.checked)} />
        Add an owner reference
      </label>
      {hasOwner &&
        OWNER_FIELDS.map(([field, label, example]) => (
          <TextField
            key={field}
            label={label}
            placeholder={example}
            value={owner[field]}
            onChange={(text) => setOwner({ ...owner, [field]: text.trim() })}
          />
        ))}
    </FormDialog>
  );
}
