import { Check } from "lucide-react";
import { useEffect, useState } from "react";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import { memoByObject } from "../../shared/memo.ts";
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

const Caption = ({ title, name }: { title: string; name: string | undefined }) => (
  <span className="stack fill">
    <strong>{title}</strong>
    <span className="prose dim">{name}</span>
  </span>
);

function SideHeader({ side, comparison, entry }: Props & { side: Side }) {
  const isChosen = entry.result === side;
  const name = comparison.names[side];
  const title = comparison.titles?.[side];
  return (
    <div className="line">
      <Caption
        title={title ?? (side === "local" ? "Local" : "Remote")}
        name={entry.has[side] ? name : `not in ${name}`}
      />
      <Button
        aria-pressed={isChosen}
        onClick={() => reporting(() => decide({ choice: isChosen ? "undecided" : side }))}
      >
        {isChosen && <Check />}
        {entry.has[side] ? `Keep ${title ?? side}` : "Leave out"} <kbd>{side === "local" ? 1 : 2}</kbd>
      </Button>
    </div>
  );
}

/** Works while the diff has the focus too, since that is read-only. */
function useChoiceKeys(actions: Record<string, (() => unknown) | false>): void {
  useEffect(() => {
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
}

/** An entry is a new object whenever the engine has looked at it again. */
const revisionOf = memoByObject((_: EntryView) => crypto.randomUUID());

export function EntryDetail({ comparison, entry, count }: Props & { count: number }) {
  const [ancestorAgainst, setAncestorAgainst] = useState<Side>();
  const against = entry.has.ancestor ? ancestorAgainst : undefined;
  const isEdited = entry.result === "edited" && !against;
  const sides = against
    ? ({ left: "ancestor", right: against } as const)
    : isEdited
      ? ({ left: "remote", right: "edited" } as const)
      : ({ left: "local", right: "remote" } as const);
  const { value: pair, failure } = useQuery("entryDiff", { entry: entry.id, ...sides }, revisionOf(entry));
  const canKeepBoth = count === 1 && (entry.kind === "two-objects" || entry.kind === "two-addresses");
  const canConfirm = count > 1 ? comparison.ancestor?.proven === false : entry.hasSuggestion && entry.undecided;
  const keepBoth = (): unknown =>
    entry.spareAddress
      ? showDialog(<KeepBothDialog comparison={comparison} entry={entry} />)
      : decide({ choice: "both" });
  const confirm = (): unknown => decide({ choice: "suggested" });
  useChoiceKeys({
    1: () => decide({ choice: "local" }),
    2: () => decide({ choice: "remote" }),
    3: canKeepBoth && keepBoth,
    s: canConfirm && confirm,
    n: pickNextUndecided,
  });

  const captions = {
    ancestor: <Caption title="Ancestor" name={comparison.ancestor?.name} />,
    edited: <Caption title="Result" name="as you edited it" />,
  };
  return (
    <div className="stack even-handed">
      <div className="heading">
        <h3 className="mono prose">
          {count > 1 ? `${entry.address} and ${plural(count - 1, "other")}` : entry.address}
        </h3>
        <p className={`prose ${entry.undecided ? "warn" : "dim"}`}>
          {count > 1 ? "A choice applies to all that are selected." : entry.explanation}
        </p>
      </div>
      <div className="halves">
        {[sides.left, sides.right].map((side) =>
          side === "ancestor" || side === "edited" ? (
            <div key={side} className="line">
              {captions[side]}
            </div>
          ) : (
            <SideHeader key={side} side={side} comparison={comparison} entry={entry} />
          ),
        )}
      </div>
      {pair ? <Diff {...pair} /> : <Empty text={failure?.message} />}
      <div className="line" style={{ flexWrap: "wrap", padding: "10px 14px", borderTop: "1px solid var(--line)" }}>
        {canConfirm && (
          <Button onClick={() => reporting(confirm)}>
            Confirm: {count > 1 ? "as suggested" : entry.tag} <kbd>S</kbd>
          </Button>
        )}
        {canKeepBoth && (
          <Button aria-pressed={entry.result === "both"} onClick={() => reporting(keepBoth)}>
            {entry.spareAddress ? "Keep both, rename one" : "Keep both"} <kbd>3</kbd>
          </Button>
        )}
        {count === 1 && (
          <Button aria-pressed={entry.result === "edited"} onClick={() => reporting(() => editResult(entry))}>
            Edit the result
          </Button>
        )}
        {entry.has.ancestor && (
          <Button
            aria-pressed={against !== undefined}
            onClick={() => setAncestorAgainst(against === "local" ? "remote" : against ? undefined : "local")}
          >
            {against === "local"
              ? `Ancestor and ${comparison.titles?.remote ?? "remote"}`
              : against
                ? "Hide ancestor"
                : "Show ancestor"}
          </Button>
        )}
      </div>
    </div>
  );
}
