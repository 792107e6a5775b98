import type { DiffItem } from "../../shared/api/review.ts";
import { Diff, Json } from "../editor/lazy.tsx";
import { useQuery } from "../engine/use-query.ts";
import { Empty, Pill, type Tone } from "../ui/controls.tsx";
import { Address, Brief } from "../ui/long-text.tsx";
import type { ListRow } from "../ui/pick-list.tsx";
import "./diffs.css";

const TONES: Record<DiffItem["kind"], Tone> = {
  added: "good",
  arrives: "good",
  removed: "bad",
  replaced: "bad",
  leaves: "accent",
  renamed: "accent",
  changed: "warn",
  create: "good",
  update: "warn",
  replace: "bad",
  destroy: "bad",
  forget: "warn",
  move: "accent",
  import: "accent",
};

/** A planned change's note says its kind in full. */
const PLANNED: DiffItem["kind"][] = ["create", "update", "replace", "destroy", "forget", "move", "import"];

export const KindPill = ({ kind, tone = TONES[kind] }: Pick<DiffItem, "kind"> & { tone?: Tone }) => (
  <Pill tone={tone}>{kind}</Pill>
);

export const itemRow = (id: string, { address, kind }: DiffItem, tone?: Tone): ListRow => ({
  id,
  render: () => (
    <>
      <Address className="fill" text={address} />
      <KindPill kind={kind} tone={tone} />
    </>
  ),
});

export function ItemDiff({
  listing,
  item,
  sides = ["Before", "After"],
}: {
  listing: string;
  item: DiffItem;
  sides?: [string, string];
}) {
  const { value: pair, failure } = useQuery("itemDiff", { listing, item: item.item });
  const isComparison = pair?.left && pair.right && pair.left !== pair.right;
  const remarks = [
    !PLANNED.includes(item.kind) && item.kind,
    item.note,
    pair && pair.left === pair.right && "its content does not change",
  ].filter(Boolean);
  return (
    <div className="stack fill">
      <div className="heading">
        <h3 className="mono prose">
          <Brief text={item.address} longest={160} />
        </h3>
        <p className={`prose ${TONES[item.kind] === "bad" ? "warn" : "dim"}`}>
          <Brief text={remarks.join(" · ")} />
        </p>
      </div>
      {isComparison && (
        <div className="halves dim">
          <span className="clip">{sides[0]}</span>
          <span className="clip">{sides[1]}</span>
        </div>
      )}
      {!pair ? (
        <Empty text={failure?.message} />
      ) : isComparison ? (
        <Diff {...pair} />
      ) : (
        <Json label={item.address} text={pair.left || pair.right} />
      )}
    </div>
  );
}
