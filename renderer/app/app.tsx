import { FolderOpen, Keyboard, Settings } from "lucide-react";
import { Panel, Separator } from "react-resizable-panels";
import { plural } from "../../shared/words.ts";
import { StagedBar } from "../changes/staged-bar.tsx";
import { runCommand } from "../commands/actions.tsx";
import { keysOf } from "../commands/keys.ts";
import { CompareBar } from "../compare/compare-bar.tsx";
import { CompareScreen } from "../compare/compare-screen.tsx";
import { useCompare } from "../compare/store.ts";
import { DragHint } from "../drag/drag.tsx";
import { useEngine, useRootView, useStateView } from "../engine/store.ts";
import { useLayout } from "../layout/layout.ts";
import { RememberedGroup } from "../layout/remembered-group.tsx";
import { Panes } from "../panes/panes.tsx";
import { usePanes } from "../panes/store.ts";
import { openReview } from "../review/review-dialog.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { Banner, Button, IconButton, Loading } from "../ui/controls.tsx";
import { DialogHost } from "../ui/dialog.tsx";
import { ExposureHost } from "../ui/exposure.tsx";
import { MenuHost } from "../ui/menu.tsx";
import { Toasts } from "../ui/toasts.tsx";
import { Welcome } from "../welcome/welcome.tsx";
import "./app.css";

function TopBar() {
  const projects = useEngine((store) => store.projects);
  const states = useEngine((store) => Object.keys(store.states).length);
  const shownRoot = useRootView(useStateView(usePanes(({ panes, active }) => panes[active]?.state))?.root);
  const roots = projects.flatMap((project) => project.roots).length;
  return (
    <header className="top-bar">
      <div className="line">
        <strong>Statecraft</strong>
        <span className="clip dim">{`${roots > 0 ? `${plural(roots, "root")}, ` : ""}${plural(states, "state")}`}</span>
      </div>
      <button type="button" className="input line" onClick={() => runCommand("search")}>
        Search every state by address, ID or value
        <kbd>{keysOf("search")}</kbd>
      </button>
      <div className="line" style={{ justifyContent: "end" }}>
        <span className="clip dim">{shownRoot?.cli}</span>
        <IconButton icon={FolderOpen} label="Open another folder" onClick={() => runCommand("openFolder")} />
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={() => runCommand("shortcuts")} />
        <IconButton icon={Settings} label="Settings" onClick={() => runCommand("settings")} />
      </div>
    </header>
  );
}

function Alerts() {
  const interrupted = useEngine((store) => store.interrupted);
  const warning = useEngine((store) => store.warning);
  return (
    <>
      {warning && <Banner text={warning} />}
      {interrupted && (
        <Banner
          tone="bad"
          text={`An Apply was interrupted: ${interrupted.title}. Nothing is lost, but do not run Terraform on ${interrupted.states.join(" or ")} until you finish it or roll it back.`}
        >
          <Button onClick={() => openReview({ kind: "roll-back", journal: interrupted.journal })}>Roll back…</Button>
          <Button look="primary" onClick={() => openReview({ kind: "finish", journal: interrupted.journal })}>
            Finish…
          </Button>
        </Banner>
      )}
    </>
  );
}

function Workbench() {
  const isComparing = useCompare(({ state }) => state !== undefined);
  return (
    <>
      <RememberedGroup name="sidebar" className="fill">
        <Panel
          id="sidebar"
          defaultSize={innerWidth > 1300 ? 236 : 200}
          minSize={170}
          maxSize={420}
          groupResizeBehavior="preserve-pixel-size"
        >
          <Sidebar />
        </Panel>
        <Separator className="divider" aria-label="Resize the sidebar" />
        <Panel id="main">
          <main className="pane stack">{isComparing ? <CompareScreen /> : <Panes />}</main>
        </Panel>
      </RememberedGroup>
      {isComparing ? <CompareBar /> : <StagedBar />}
    </>
  );
}

export function App() {
  const hasProjects = useEngine(({ projects }) => projects.length > 0);
  const isReopening = useLayout((store) => store.isReopening);
  return (
    <div className="pane stack">
      {hasProjects && <TopBar />}
      <Alerts />
      {hasProjects ? <Workbench /> : isReopening ? <Loading text="Reopening your projects" /> : <Welcome />}
      <DialogHost />
      <ExposureHost />
      <MenuHost />
      <DragHint />
      <Toasts />
    </div>
  );
}
