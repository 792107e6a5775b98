import type { ReactNode } from "react";
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from "react-aria-components";

interface Props<Id extends string> {
  label: string;
  tabs: Partial<Record<Id, string>>;
  selected: Id;
  onSelect(id: Id): void;
  /** The selected tab's content. */
  children: ReactNode;
}

export function Tabs<Id extends string>({ label, tabs, selected, onSelect, children }: Props<Id>) {
  return (
    <AriaTabs className="stack fill" selectedKey={selected} onSelectionChange={(id) => onSelect(id as Id)}>
      <TabList className="tab-list" aria-label={label}>
        {Object.entries<string | undefined>(tabs).map(([id, text]) => (
          <Tab key={id} id={id} className="tab">
            {text}
          </Tab>
        ))}
      </TabList>
      <TabPanel id={selected} className="stack fill">
        {children}
      </TabPanel>
    </AriaTabs>
  );
}
