// One box for resources in every state, the states themselves, and commands.

import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useState } from "react";
import type { SearchResult } from "../../shared/api/browse.ts";
import type { StateView } from "../../shared/api/overview.ts";
import { plural } from "../../shared/words.ts";
import { useEngine } from "../engine/store.ts";
import { useQuery } from "../engine/use-query.ts";
import { Pill, Spinner } from "../ui/controls.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Address } from "../ui/long-text.tsx";
import type { Action } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { indexAfterKey } from "../ui/virtual.ts";
import { goTo, type Item } from "./item.ts";
import { isOnItsWay, namesOf, unsearchedItems } from "./unsearched.tsx";
import "./palette.css";

/** A command that does not apply now, and what it needs. */
export type Unavailable = Pick<Action, "label" | "also"> & { needs: string };

function footnote(result: SearchResult | undefined, beingRead: readonly StateView[]): string {
  if (!result) return "Type an address, an ID or a value. Start with > for commands only.";
  const count = plural(result.hits.length, "match", "matches");
  if (result.more) return `The first ${count}. Masked values are not searched.`;
  if (beingRead.length > 0) return `${count} so far. Still reading ${namesOf(beingRead)}…`;
  return `${count} in the states. Masked values are not searched.`;
}

export function Palette({ commands, unavailable }: { commands: Action[]; unavailable: Unavailable[] }) {
  const [text, setText] = useState("");
  const [cursor, setCursor] = useState(0);
  const states = useEngine((store) => store.states);
  const onlyCommands = text.startsWith(">");
  const query = text.replace(/^>/, "").trim();
  const revisions = Object.values(states).map(({ revision }) => revision);
  const { value: result, pending } = useQuery("search", query && !onlyCommands ? { query } : null, revisions.join());

  const words = query.toLowerCase().split(/\s+/);
  const named = (label: string): boolean => words.every((word) => label.toLowerCase().includes(word));
  const closeness = (label: string): number =>
    Number(named(label)) + Number(label.toLowerCase().startsWith(query.toLowerCase()));
  const hits = (result?.hits ?? []).map((hit) => ({
    key: `${hit.state} ${hit.address}`,
    content: (
      <>
        <Address text={hit.address} />
        {hit.match && <div className="mono clip dim">{`${hit.match.path} = ${hit.match.text}`}</div>}
      </>
    ),
    aside: <span className="pill clip">{states[hit.state]?.label}</span>,
    run: () => goTo(hit, hit.target ? "resources" : "outputs"),
  }));
  const places = Object.values(query && !onlyCommands ? states : {})
    .filter(({ label }) => named(label))
    .slice(0, 5)
    .map(({ id, label }) => ({
      key: id,
      content: <div className="clip">{label}</div>,
      aside: <Pill tone="accent">state</Pill>,
      run: () => goTo({ state: id }, "resources"),
    }));
  const actions = commands
    .filter(({ label, also = "" }) => named(`${label} ${also}`))
    .toSorted((a, b) => closeness(b.label) - closeness(a.label))
    .map(({ label, keys, run }) => ({ key: label, content: label, aside: <kbd>{keys}</kbd>, run }));
  const missed =
    query.length > 2 && actions.length === 0 && unavailable.find(({ label, also = "" }) => named(`${label} ${also}`));
  const beingRead = result ? Object.values(states).filter(isOnItsWay) : [];
  // Hits come after the rest, so that their arrival moves nothing under the cursor.
  const items: Item[] = [...places, ...actions, ...hits, ...(result ? unsearchedItems(Object.values(states)) : [])];
  const awaitsHit = pending && cursor >= places.length + actions.length;

  // Enter straight after a paste means the answer to that search, not to the one before.
  const [isChoosing, setChoosing] = useState(false);
  useEffect(() => {
    if (!isChoosing || awaitsHit) return;
    setChoosing(false);
    choose(items[cursor]);
  });

  function choose(item: Item | undefined): void {
    if (!item) return;
    if (!item.staysOpen) closeDialog();
    void reporting(item.run);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const moved = event.key === "Home" || event.key === "End" ? undefined : indexAfterKey(event, cursor, items.length);
    if (moved !== undefined) {
      setCursor(moved);
      document.getElementById(`palette-${moved}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter") awaitsHit ? setChoosing(true) : choose(items[cursor]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Search and commands" shape="bare">
      <div className="palette-input line">
        {pending || beingRead.length > 0 ? <Spinner /> : <Search className="dim" />}
        <input
          autoFocus
          className="fill"
          role="combobox"
          aria-label="Search"
          aria-expanded
          aria-controls="palette-list"
          aria-activedescendant={items[cursor] && `palette-${cursor}`}
          placeholder="Search every state by address, ID or value"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setCursor(0);
            setChoosing(false);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div id="palette-list" className="palette-list scroll" role="listbox" aria-label="Results">
        {items.map((item, index) => (
          // biome-ignore lint/a11y: the input holds the focus and handles the keys
          <div
            key={item.key}
            id={`palette-${index}`}
            className="palette-item line"
            role="option"
            aria-selected={index === cursor}
            onPointerMove={() => setCursor(index)}
            onClick={() => choose(item)}
          >
            <div className="fill">{item.content}</div>
            {item.aside}
          </div>
        ))}
      </div>
      <div className="palette-foot line" role="status">
        <p className="fill dim clip">
          {missed && hits.length === 0
            ? `“${missed.label.replace("…", "")}” ${missed.needs}.`
            : footnote(result, beingRead)}
        </p>
      </div>
    </Dialog>
  );
}
