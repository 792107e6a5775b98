import { Check } from "lucide-react";
import { useEffect, useState } from "react";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import type { Side } from "../../shared/reconcile/merge.ts";
import { plural } from "../../shared/words.ts";
import { isTyping } from "../commands/keys.ts";
import { EditDialog } from "../dialogs/edit-dialog.tsx";
import { Diff } from "../editor/lazy.tsx";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { Button, Empty, SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog, showDialog, useDialog } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import { decide, pickNextUndecided } from "./store.ts";

interface Props {
  comparison: Comparison;
  entry: EntryView;
}

function KeepBothDialog({ comparison: { names }, entry }: Props) {
  const [renamed, setRenamed] = useState<Side>("local");
  const [address, setAddress] = useState(entry.spareAddress ?? "");
  return (
    <FormDialog
      title={`Keep both objects at ${entry.address}`}
      action="Keep both"
      onSubmit={() => decide({ choice: "both", renamed, address })}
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

async function editResult({ id, address, result, has }: EntryView): Promise<void> {
  const from = has.local && (result === "local" || !has.remote) ? "local" : "remote";
  const text = await engine.entryJson({ entry: id, from });
  showDialog(
    <EditDialog
      title={`Edit the result for ${address}`}
      action="Use this"
      text={text}
      onSubmit={(json) => decide({ choice: "edited", from, json })}
    />,
  );
}

function SideHeader({ side, comparison, entry }: Props & { side: Side }) {
  const isChosen = entry.result === side;
  return (
    <div className="line">
      <strong>{side === "local" ? "Local" : "Remote"}</strong>
      <span className="fill clip dim" title={comparison.names[side]}>
        {entry.has[side] ? comparison.names[side] : `not in ${comparison.names[side]}`}
      </span>
      <Button aria-pressed={isChosen} onClick={() => reporting(() => decide({ choice: side }))}>
        {isChosen && <Check />}
        {entry.has[side] ? `Keep ${side}` : "Leave out"} <kbd>{side === "local" ? 1 : 2}</kbd>
      </Button>
    </div>
  );
}

export function EntryDetail({ comparison, entry, count }: Props & { count: number }) {
  const [ancestorAgainst, setAncestorAgainst] = useState<Side>();
  const against = entry.has.ancestor ? ancestorAgainst : undefined;
  const { value: pair, failure } = useQuery(
    "entryDiff",
    { entry: entry.id, left: against ? "ancestor" : "local", right: against ?? "remote" },
    `${comparison.names.remote} ${comparison.names.local} ${comparison.ancestor?.name}`,
  );
  const canKeepBoth = count === 1 && entry.spareAddress !== undefined;
  const canConfirm = entry.hasSuggestion && entry.undecided;
  const keepBoth = (): void => showDialog(<KeepBothDialog comparison={comparison} entry={entry} />);

  useEffect(() => {
    const actions: Record<string, (() => unknown) | false> = {
      1: () => decide({ choice: "local" }),
      2: () => decide({ choice: "remote" }),
      3: canKeepBoth && keepBoth,
      s: (canConfirm || count > 1) && (() => decide({ choice: "suggested" })),
      n: pickNextUndecided,
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      const isInDiff =
        event.target instanceof Element && event.target.closest(".monaco-diff-editor .native-edit-context");
      if (
        !action ||
        event.ctrlKey ||
        event.metaKey ||
        event.repeat ||
        useDialog.getState().dialog ||
        (isTyping(event) && !isInDiff)
      )
        return;
      event.preventDefault();
      void reporting(action);
    };
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  });

  return (
    <div className="stack">
      <div className="heading">
        <h3 className="mono prose">
          {count > 1 ? `${entry.address} and ${plural(count - 1, "other")}` : entry.address}
        </h3>
        <p className={`prose ${entry.undecided ? "warn" : "dim"}`}>
          {count > 1 ? "A choice applies to all that are selected." : entry.explanation}
        </p>
      </div>
      <div className="halves">
        {against ? (
          <div className="line">
            <strong>Ancestor</strong>
            <span className="clip dim">{comparison.ancestor?.name}</span>
          </div>
        ) : (
          <SideHeader side="local" comparison={comparison} entry={entry} />
        )}
        <SideHeader side={against ?? "remote"} comparison={comparison} entry={entry} />
      </div>
      {pair ? <Diff {...pair} /> : <Empty text={failure?.message} />}
      <div className="line" style={{ flexWrap: "wrap", padding: "10px 14px", borderTop: "1px solid var(--line)" }}>
        {(canConfirm || (count > 1 && comparison.ancestor?.proven === false)) && (
          <Button onClick={() => reporting(() => decide({ choice: "suggested" }))}>
            Confirm: {count > 1 ? "as suggested" : entry.tag} <kbd>S</kbd>
          </Button>
        )}
        {canKeepBoth && (
          <Button aria-pressed={entry.result === "both"} onClick={keepBoth}>
            Keep both, rename one <kbd>3</kbd>
          </Button>
        )}
        {count === 1 && (
          <Button aria-pressed={entry.result === "edited"} onClick={() => reporting(() => editResult(entry))}>
            Edit the result
          </Button>
        )}
        {entry.has.ancestor &&
          (["local", "remote"] as const).map((side) => (
            <Button
              key={side}
              aria-pressed={against === side}
              onClick={() => setAncestorAgainst(against === side ? undefined : side)}
            >
              Ancestor and {side}
            </Button>
          ))}
      </div>
    </div>
  );
}
