import { Check, Columns2, Lock, Plus, Settings2, X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { ProjectView, RootView, StateView } from "../../shared/api/overview.ts";
import type { StateId } from "../../shared/changes/change.ts";
import type { Failure, FailureCode } from "../../shared/failure.ts";
import { parseNamespace, STATE_SUFFIX } from "../../shared/namespace.ts";
import { describeLock, formatCount, plural } from "../../shared/words.ts";
import { ConfigMapDialog } from "../clusters/config-map-dialog.tsx";
import { actionsFor } from "../commands/actions.tsx";
import { resolveConflict } from "../compare/choose-side.tsx";
import { closeComparison, useCompare } from "../compare/store.ts";
import { WorkspaceDialog } from "../dialogs/state-dialogs.tsx";
import { useDrag, useDropTarget } from "../drag/drag.tsx";
import { engine } from "../engine/connection.ts";
import { useEngine, useStateView } from "../engine/store.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { type PaneTab, show, showBeside, updatePane, usePanes } from "../panes/store.ts";
import { Remedy } from "../roots/remedy.tsx";
import { openRootSettings } from "../roots/settings-dialog.tsx";
import { IconButton, Pill, Spinner, TallyText, type Tone } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { showMenu } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { indexAfterKey, pickMode } from "../ui/virtual.ts";
import "./sidebar.css";

const WAITING_FOR: Partial<Record<FailureCode, [Tone, string]>> = {
  untrusted: ["plain", "untrusted"],
  "cli-unclear": ["warn", "choose CLI"],
  "cli-missing": ["warn", "no CLI"],
  "init-required": ["warn", "needs init"],
  credentials: ["warn", "sign in"],
  refused: ["warn", "unwritable"],
  unreachable: ["bad", "unreachable"],
  cancelled: ["plain", "not read"],
  locked: ["warn", "locked"],
  "not-found": ["warn", "not found"],
  "version-mismatch": ["warn", "wrong version"],
};

function Condition({ state }: { state: StateView }) {
  const { id, summary, failure, staged, reading, localSides } = state;
  const openTab = (tab: PaneTab) => (): void => {
    closeComparison();
    updatePane(show(id), { tab });
  };
  if (state.run?.awaitsConfirmation) {
    return (
      <button
        type="button"
        className="pill warn"
        title="A run waits for you, and holds the workspace"
        onClick={openTab("run")}
      >
        confirm run
      </button>
    );
  }
  if (localSides.length > 0 && (summary || !failure)) {
    return (
      <button
        type="button"
        className="pill bad"
        title={`Compare with ${localSides.map(({ name }) => name).join(" or ")}`}
        onClick={() => resolveConflict(state)}
      >
        {localSides.length > 1 ? `${localSides.length} conflicts` : "conflict"}
      </button>
    );
  }
  if (state.run?.active || (reading && !summary)) return <Spinner />;
  if (failure) {
    const [tone, text] = WAITING_FOR[failure.code] ?? ["bad", "unreadable"];
    return <Pill tone={tone}>{text}</Pill>;
  }
  if (state.lock) {
    return (
      <button type="button" className="pill warn" title={describeLock(state.lock)} onClick={() => openLock(state)}>
        locked
      </button>
    );
  }
  const { errors, warnings } = state.problems;
  if (errors > 0 || (warnings > 0 && !staged)) {
    return (
      <button type="button" className={`pill ${errors > 0 ? "bad" : "warn"}`} onClick={openTab("problems")}>
        {state.damaged ? "damaged" : errors > 0 ? plural(errors, "error") : plural(warnings, "warning")}
      </button>
    );
  }
  if (staged) return <TallyText tally={staged} whenNone="staged" />;
  if (state.caution) return <Pill tone="warn">in use</Pill>;
  return summary && <span className="dim">{summary.exists ? formatCount(summary.instances) : "empty"}</span>;
}

function stepThroughStates(event: KeyboardEvent<HTMLElement>): void {
  const names = [...document.querySelectorAll<HTMLElement>(".workspace-name")];
  const next = indexAfterKey(event, names.indexOf(event.currentTarget), names.length);
  if (next === undefined) return;
  event.preventDefault();
  names[next]?.focus();
}

function Workspace({ id, hasSiblings }: { id: StateId; hasSiblings?: boolean }) {
  const state = useStateView(id);
  const compared = useCompare((store) => store.state);
  const isInPane = usePanes(({ panes }) => panes.some((pane) => pane.state === id));
  const isReceiving = useDrag(({ spot }) => spot?.state === id && spot.pane === undefined);
  const element = useRef<HTMLLIElement>(null);
  useDropTarget(element, { state: id });
  const isShown = compared ? compared === id : isInPane;

  const open = (beside: boolean): void => {
    closeComparison();
    (beside ? showBeside : show)(id);
  };
  return (
    <li
      ref={element}
      className={`workspace line ${isShown ? "shown" : ""} ${isReceiving ? "receiving" : ""}`}
      aria-label={state?.label}
      onContextMenu={(event) => {
        open(false);
        showMenu(event, actionsFor("State"));
      }}
    >
      <button
        type="button"
        className="workspace-name line fill"
        title={state?.location}
        aria-current={isShown}
        onKeyDown={stepThroughStates}
        onClick={(event) => open(pickMode(event) !== "only")}
      >
        <span className="clip">{state?.name}</span>
        {hasSiblings && state?.selected && (
          <Check aria-label="selected">
            <title>The workspace that Terraform uses</title>
          </Check>
        )}
        {state?.readOnly && <Lock aria-label="read-only" />}
      </button>
      <IconButton className="on-hover" icon={Columns2} label="Open beside" onClick={() => open(true)} />
      {state && <Condition state={state} />}
    </li>
  );
}

function SourceFailure({ failure, place }: { failure: Failure; place: { project: string; root?: string } }) {
  return (
    <div className="root-failure">
      {failure.code === "untrusted" ? (
        <p className="dim">Listing its workspaces sends your token to the host that its code names.</p>
      ) : (
        <p className="warn prose">{failure.message}</p>
      )}
      <Remedy failure={failure} place={place} retry={() => engine.tryAgain()} />
    </div>
  );
}

function Root({
  project,
  root: { key, path, name, backend, states, failure, hasWorkspaces, isListed },
}: {
  project: string;
  root: RootView;
}) {
  return (
    <div className="root">
      <div className="root-name line" title={path}>
        <span className="clip fill">{name}</span>
        {hasWorkspaces && (
          <IconButton
            className="on-hover"
            icon={Plus}
            label={`New workspace in ${name}`}
            onClick={() => showDialog(<WorkspaceDialog root={key} />)}
          />
        )}
        <IconButton
          className="on-hover"
          icon={Settings2}
          label={`Settings of ${name}`}
          onClick={() => reporting(() => openRootSettings(key))}
        />
        <span className="dim">{backend}</span>
      </div>
      {failure && <SourceFailure failure={failure} place={{ project, root: key }} />}
      {!failure && states.length === 0 && (
        <p className="root-failure dim">{isListed ? "No workspaces yet" : "Listing its workspaces…"}</p>
      )}
      <ul>
        {states.map((id) => (
          <Workspace key={id} id={id} hasSiblings={states.length > 1} />
        ))}
      </ul>
    </div>
  );
}

/** With more states than this, the list has a filter. */
const FEW_STATES = 12;

function Project({ project, filter }: { project: ProjectView; filter: string }) {
  const { path, name, failure } = project;
  const { states } = useEngine.getState();
  const passes = (text = ""): boolean => text.toLowerCase().includes(filter);
  const files = project.files.filter((id) => passes(states[id]?.name));
  const roots = project.roots
    .map((root) =>
      passes(root.name) ? root : { ...root, states: root.states.filter((id) => passes(states[id]?.name)) },
    )
    .filter((root) => passes(root.name) || root.states.length > 0);
  const cluster = parseNamespace(path);
  return (
    <>
      <div className="project-name line" title={path}>
        <span className="clip fill">{name}</span>
        <IconButton
          className="on-hover"
          icon={X}
          label={`Close ${name}`}
          onClick={() => reporting(() => engine.closeProject({ path }))}
        />
      </div>
      {cluster && (
        <div className="root-name line">
          <span className="clip fill">{cluster.context}</span>
          <IconButton
            className="on-hover"
            icon={Plus}
            label={`New ConfigMap in ${name}`}
            onClick={() => showDialog(<ConfigMapDialog project={path} />)}
          />
          <span className="dim">ConfigMaps</span>
        </div>
      )}
      {failure && <SourceFailure failure={failure} place={{ project: path }} />}
      {cluster && !failure && project.files.length === 0 && <p className="root-failure dim">No *{STATE_SUFFIX} here</p>}
      {roots.map((root) => (
        <Root key={root.key} project={path} root={root} />
      ))}
      {files.length > 0 && roots.length > 0 && <div className="root-name line">State files</div>}
      <ul>
        {files.map((id) => (
          <Workspace key={id} id={id} />
        ))}
      </ul>
    </>
  );
}

function BackgroundLoading() {
  const loading = useEngine((store) => store.loading);
  return (
    loading && (
      <div className="background-loading line" role="status">
        <progress aria-label="Backends read" value={loading.done} max={loading.total} />
        <span className="dim">
          {loading.done} of {loading.total}
        </span>
        <IconButton icon={X} label="Stop reading backends" onClick={() => reporting(() => engine.cancelLoading({}))} />
      </div>
    )
  );
}

export function Sidebar() {
  const projects = useEngine((store) => store.projects);
  const hasMany = useEngine(({ states }) => Object.keys(states).length > FEW_STATES);
  const [filter, setFilter] = useState("");
  return (
    <nav className="sidebar stack" aria-label="States">
      {hasMany && (
        <input
          className="input sidebar-filter"
          aria-label="Narrow the list of states"
          placeholder="Narrow the list"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <div className="sidebar-list fill scroll">
        {projects.map((project) => (
          <Project key={project.path} project={project} filter={hasMany ? filter.trim().toLowerCase() : ""} />
        ))}
      </div>
      <BackgroundLoading />
    </nav>
  );
}
