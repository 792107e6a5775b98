import type { Link } from "../../shared/api/browse.ts";
import type { StateView } from "../../shared/api/overview.ts";
import type { Target } from "../../shared/state/target.ts";
import { formatCount } from "../../shared/words.ts";
import { useQuery } from "../engine/use-query.ts";
import { reveal, usePanes } from "../panes/store.ts";
import { Pill } from "../ui/controls.tsx";
import { Address } from "../ui/long-text.tsx";
import { reporting } from "../ui/toasts.tsx";
import { useVirtualRows } from "../ui/virtual.ts";

function LinkLine({ link: { address, target } }: { link: Link }) {
  return target ? (
    <button
      type="button"
      className="link line"
      aria-label={address}
      onClick={() => reporting(() => reveal(usePanes.getState().active, target))}
    >
      <Address text={address} />
    </button>
  ) : (
    <>
      <Address className="dim" text={address} />
      <Pill>not in this state</Pill>
    </>
  );
}

const section = (title: string, whenNone: string, links: readonly Link[]): (string | Link)[] =>
  links.length > 0 ? [`${title} ${formatCount(links.length)}`, ...links] : [whenNone];

export function Relations({ state, target }: { state: StateView; target: Target }) {
  const { value } = useQuery("relations", { state: state.id, target }, state.revision);
  const lines = value
    ? [
        ...section("Depends on", "Depends on nothing", value.dependencies),
        ...section("Needed by", "Nothing depends on it", value.dependants),
      ]
    : [];
  const { scroller, rows, height } = useVirtualRows(lines.length);
  return (
    <div ref={scroller} className="fill scroll">
      <div className="virtual" style={{ height }}>
        {rows.map(({ index, style }) => {
          const line = lines[index] ?? "";
          return (
            <div key={index} className="virtual-row line" style={style}>
              {typeof line === "string" ? <span className="dim">{line}</span> : <LinkLine link={line} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
