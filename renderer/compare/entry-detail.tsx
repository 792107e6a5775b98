import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { Comparison, EntryView } from "../../shared/api/compare.ts";
import { memoByObject } from "../../shared/memo.ts";
import type { Side } from "../../shared/reconcile/merge.ts";
import { plural } from "../../shared/words.ts";
import { CommandButton } from "../commands/command-button.tsx";
import { keysOf } from "../commands/keys.ts";
import { Diff } from "../editor/lazy.tsx";
import { useQuery } from "../engine/use-query.ts";
import { Button, Empty } from "../ui/controls.tsx";
import { Brief } from "../ui/long-text.tsx";
import { reporting } from "../ui/toasts.tsx";
import { decide, useCompare } from "./store.ts";

interface Props {
  comparison: Comparison;
  entry: EntryView;
}

const Caption = ({ title, name, children }: { title: string; name: string | undefined; children?: ReactNode }) => (
  <div className="side-caption">
    <div className="line">
      <strong className="clip fill">{title}</strong>
      {children}
    </div>
    <p className="prose dim">
      <Brief text={name ?? ""} longest={40} />
    </p>
  </div>
);

function SideHeader({ side, comparison, entry }: Props & { side: Side }) {
  const isChosen = entry.result === side;
  const name = comparison.names[side];
  const title = comparison.titles?.[side];
  return (
    <Caption title={title ?? (side === "local" ? "Local" : "Remote")} name={entry.has[side] ? name : `not in ${name}`}>
      <Button
        aria-pressed={isChosen}
        onClick={() => reporting(() => decide({ choice: isChosen ? "undecided" : side }))}
      >
        {isChosen && <Check />}
        <span className="clip">{entry.has[side] ? `Keep ${title ?? side}` : "Leave out"}</span>{" "}
        <kbd>{keysOf(side === "local" ? "keepLocal" : "keepRemote")}</kbd>
      </Button>
    </Caption>
  );
}

/** An entry is a new object whenever the engine has looked at it again. */
const revisionOf = memoByObject((_: EntryView) => crypto.randomUUID());

export function EntryDetail({ comparison, entry, count }: Props & { count: number }) {
  const ancestorAgainst = useCompare((store) => store.ancestorAgainst);
  const against = entry.has.ancestor ? ancestorAgainst : undefined;
  const isEdited = entry.result === "edited" && !against;
  const sides = against
    ? ({ left: "ancestor", right: against } as const)
    : isEdited
      ? ({ left: "remote", right: "edited" } as const)
      : ({ left: "local", right: "remote" } as const);
  const { value: pair, failure } = useQuery("entryDiff", { entry: entry.id, ...sides }, revisionOf(entry));

  const captions = {
    ancestor: <Caption key="ancestor" title="Ancestor" name={comparison.ancestor?.name} />,
    edited: <Caption key="edited" title="Result" name="as you edited it" />,
  };
  return (
    <div className={`stack even-handed ${pair?.left && pair.right ? "" : "one-sided"}`}>
      <div className="heading">
        <h3 className="mono prose">
          <Brief text={count > 1 ? `${entry.address} and ${plural(count - 1, "other")}` : entry.address} />
        </h3>
        <p className={`prose ${entry.undecided ? "warn" : "dim"}`}>
          {count > 1 ? "A choice applies to all that are selected." : <Brief text={entry.explanation} longest={60} />}
        </p>
      </div>
      <div className="halves">
        {[sides.left, sides.right].map((side) =>
          side === "ancestor" || side === "edited" ? (
            captions[side]
          ) : (
            <SideHeader key={side} side={side} comparison={comparison} entry={entry} />
          ),
        )}
      </div>
      {pair ? <Diff {...pair} /> : <Empty text={failure?.message} />}
      <div className="line" style={{ flexWrap: "wrap", padding: "10px 14px", borderTop: "1px solid var(--line)" }}>
        <CommandButton command="confirmSuggestion">Confirm: {count > 1 ? "as suggested" : entry.tag}</CommandButton>
        <CommandButton command="keepBoth" aria-pressed={entry.result === "both"}>
          {entry.spareAddress ? "Keep both, rename one" : "Keep both"}
        </CommandButton>
        <CommandButton command="editResult" aria-pressed={entry.result === "edited"}>
          Edit the result
        </CommandButton>
        <CommandButton command="showAncestor" aria-pressed={against !== undefined}>
          {against === "local"
            ? `Ancestor and ${comparison.titles?.remote ?? "remote"}`
            : against
              ? "Hide ancestor"
              : "Show ancestor"}
        </CommandButton>
      </div>
    </div>
  );
}
