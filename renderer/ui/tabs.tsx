import { ChevronsRight } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from "react-aria-components";
import { IconButton } from "./controls.tsx";
import { showMenu } from "./menu.tsx";

interface Props<Id extends string> {
  label: string;
  tabs: Partial<Record<Id, string>>;
  selected: Id;
  onSelect(id: Id): void;
  /** The selected tab's content. */
  children: ReactNode;
}

/** Tabs that do not fit scroll in their one row, and are all listed in a menu. */
export function Tabs<Id extends string>({ label, tabs, selected, onSelect, children }: Props<Id>) {
  const list = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  const entries = Object.entries<string | undefined>(tabs);
  useLayoutEffect(() => {
    const row = list.current;
    if (!row) return;
    const observer = new ResizeObserver(() => {
      // Against the whole bar, or the menu's button would keep itself needed.
      setOverflows(row.scrollWidth > (row.parentElement?.clientWidth ?? 0));
      const tab = row.querySelector<HTMLElement>("[data-selected]");
      if (tab) row.scrollLeft = tab.offsetLeft + (tab.offsetWidth - row.clientWidth) / 2;
    });
    observer.observe(row);
    return () => observer.disconnect();
  }, [entries.join(), selected]);
  const actions = entries.map(([id, label = ""]) => ({ label, run: () => onSelect(id as Id) }));

  return (
    <AriaTabs className="stack fill" selectedKey={selected} onSelectionChange={(id) => onSelect(id as Id)}>
      <div className="tab-bar">
        <TabList ref={list} className={`tab-list ${overflows ? "overflowing" : ""}`} aria-label={label}>
          {entries.map(([id, text]) => (
            <Tab key={id} id={id} className="tab">
              {text}
            </Tab>
          ))}
        </TabList>
        {overflows && (
          <IconButton icon={ChevronsRight} label="All tabs" onClick={(event) => showMenu(event, actions)} />
        )}
      </div>
      <TabPanel key={selected} id={selected} className="stack fill">
        {children}
      </TabPanel>
    </AriaTabs>
  );
}
