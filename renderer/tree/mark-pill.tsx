import type { Mark } from "../../shared/api/browse.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { useStateView } from "../engine/store.ts";
import type { Tone } from "../ui/controls.tsx";

const LOOKS: Record<Mark["kind"], [Tone, string]> = {
  arriving: ["good", "←"],
  leaving: ["accent", "→"],
  forgotten: ["bad", "forgotten"],
  added: ["good", "added"],
  changed: ["accent", "changed"],
  partly: ["accent", "staged"],
};

/** What is staged for a row of the state `here`. */
export function MarkPill({ mark, here }: { mark: Mark; here: StateId }) {
  const other = useStateView(mark.state)?.label;
  const [tone, word] = LOOKS[mark.kind];
  const where = mark.state === here ? (mark.address ?? "renamed") : other;
  return (
    <span
      className={`pill ${mark.state ? "clip" : ""} ${tone}`}
      title={mark.address && `${word} ${other}: ${mark.address}`}
    >
      {word}
      {mark.state && <span className="where"> {where}</span>}
    </span>
  );
}
