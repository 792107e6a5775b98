import { Fragment } from "react";
import { Panel, Separator } from "react-resizable-panels";
import { Inspector } from "../inspector/inspector.tsx";
import { RememberedGroup } from "../layout/remembered-group.tsx";
import { StatePane } from "./state-pane.tsx";
import { usePanes } from "./store.ts";
import "./panes.css";

export function Panes() {
  const count = usePanes(({ panes }) => panes.length);
  return (
    <RememberedGroup name="inspector" className="fill">
      <Panel id="panes" minSize={400}>
        <RememberedGroup name="panes">
          {[0, 1].slice(0, count).map((index) => (
            <Fragment key={index}>
              {index > 0 && <Separator className="divider" aria-label="Resize the panes" />}
              <Panel id={`pane-${index}`} minSize={200}>
                <StatePane index={index} />
              </Panel>
            </Fragment>
          ))}
        </RememberedGroup>
      </Panel>
      <Separator className="divider" aria-label="Resize the inspector" />
      <Panel id="inspector" defaultSize="30%" minSize={330}>
        <Inspector />
      </Panel>
    </RememberedGroup>
  );
}
