import { Fragment } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Inspector } from "../inspector/inspector.tsx";
import { StatePane } from "./state-pane.tsx";
import { usePanes } from "./store.ts";
import "./panes.css";

export function Panes() {
  const count = usePanes(({ panes }) => panes.length);
  return (
    <Group className="fill">
      <Panel minSize={400}>
        <Group>
          {[0, 1].slice(0, count).map((index) => (
            <Fragment key={index}>
              {index > 0 && <Separator className="divider" />}
              <Panel id={`pane-${index}`} minSize={200}>
                <StatePane index={index} />
              </Panel>
            </Fragment>
          ))}
        </Group>
      </Panel>
      <Separator className="divider" />
      <Panel defaultSize="30%" minSize={330}>
        <Inspector />
      </Panel>
    </Group>
  );
}
