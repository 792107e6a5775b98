import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { openComparison } from "./store.ts";

function ChooseSideDialog({ state: { id, label, localSides } }: { state: StateView }) {
  const [chosen, setChosen] = useState(localSides[0]?.path ?? "");
  return (
    <FormDialog
      title={`${localSides.length} files may hold work that ${label} lacks`}
      action="Compare"
      hint="They are merged one at a time."
      onSubmit={() => void openComparison(id, { kind: "file", path: chosen })}
    >
      {localSides.map(({ name, path }, at) => (
        <label key={path} className="line">
          <input
            type="radio"
            name="side"
            checked={path === chosen}
            // biome-ignore lint/a11y/noAutofocus: the dialog exists for this choice
            autoFocus={at === 0}
            onChange={() => setChosen(path)}
          />
          <span className="stack fill">
            <strong>{name}</strong>
            <span className="dim prose">{path}</span>
          </span>
        </label>
      ))}
    </FormDialog>
  );
}

/** Compares a state with its stray file, asking which if it has several. */
export function resolveConflict(state: StateView): void {
  const [side, another] = state.localSides;
  if (another) showDialog(<ChooseSideDialog state={state} />);
  else if (side) void openComparison(state.id, { kind: "file", path: side.path });
}
