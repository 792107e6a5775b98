// The states that a search could not look in, as rows that lead to reading them.
import type { StateView } from "../../shared/api/overview.ts";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { wasStopped } from "../engine/store.ts";
import { Pill } from "../ui/controls.tsx";
import { goTo, type Item } from "./item.ts";

export const namesOf = (states: readonly StateView[]): string =>
  states.length > 2 ? plural(states.length, "state") : states.map(({ label }) => label).join(" and ");

/** A search has every state read that nothing has stopped. */
export const isOnItsWay = ({ summary, failure, reading }: StateView): boolean => !summary && (reading || !failure);

export function unsearchedItems(states: readonly StateView[]): Item[] {
  const items: Item[] = [];
  const stopped = states.filter(wasStopped);
  if (stopped.length > 0)
    items.push({
      key: "stopped",
      content: <div className="clip">Read {namesOf(stopped)}, and search there too</div>,
      aside: <Pill>not read</Pill>,
      staysOpen: true,
      run: () => engine.loadAll(),
    });

  const failed = states.filter((state) => !state.summary && !isOnItsWay(state) && !wasStopped(state));
  const [first] = failed;
  if (first) {
    const needsTrust = failed.every(({ failure }) => failure?.code === "untrusted");
    items.push({
      key: "failed",
      content: (
        <div className="clip">
          {namesOf(failed)} cannot be searched{needsTrust ? " until you trust the folder…" : ". Show why…"}
        </div>
      ),
      aside: <Pill tone="warn">not read</Pill>,
      run: () => goTo({ state: first.id }, "resources"),
    });
  }
  return items;
}
