import { useState } from "react";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { firstLines } from "../ui/first-lines.ts";
import { toast } from "../ui/toasts.tsx";

export function RepeatDialog() {
  const { value: offered } = useQuery("otherWorkspaces", undefined);
  const [workspaces, setWorkspaces] = useState<string[]>([]);

  async function repeat(): Promise<void> {
    const { skipped } = await engine.repeatChanges({ workspaces });
    if (skipped.length > 0) toast(firstLines(skipped, 3).join("\n"), "warn");
  }

  return (
    <FormDialog
      title="Repeat the staged changes in other workspaces"
      action="Stage them"
      disabled={workspaces.length === 0}
      onAbandon={() => engine.cancelStaging()}
      onSubmit={repeat}
    >
      {offered?.length === 0 && (
        <p className="dim">
          The roots in this changeset have no further workspace in common, or it moves something between two workspaces
          of one root.
        </p>
      )}
      {offered?.map((name) => (
        <label key={name} className="line">
          <input
            type="checkbox"
            onChange={({ target }) =>
              setWorkspaces(target.checked ? [...workspaces, name] : workspaces.filter((other) => other !== name))
            }
          />
          {name}
        </label>
      ))}
    </FormDialog>
  );
}
