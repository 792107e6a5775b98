import { Plus, Settings2, X } from "lucide-react";
import { useState } from "react";
import type { ProjectView, RootView } from "../../shared/api/overview.ts";
import type { Failure } from "../../shared/failure.ts";
import { parseNamespace, STATE_SUFFIX } from "../../shared/namespace.ts";
import { plural } from "../../shared/words.ts";
import { ConfigMapDialog } from "../clusters/config-map-dialog.tsx";
import { runCommand } from "../commands/actions.tsx";
import { engine } from "../engine/connection.ts";
import { useEngine } from "../engine/store.ts";
import { Remedy } from "../roots/remedy.tsx";
import { openRootSettings } from "../roots/root-settings-dialog.tsx";
import { WorkspaceDialog } from "../roots/workspace-dialog.tsx";
import { IconButton } from "../ui/controls.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { Path } from "../ui/long-text.tsx";
import { reporting } from "../ui/toasts.tsx";
import { Workspace } from "./workspace-row.tsx";
import "./sidebar.css";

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
        <Path className="fill" text={name} />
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
        <Path className="fill" text={name} />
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
        <span className="stack fill">
          <span className="clip dim">
            {loading.done} of {plural(loading.total, "backend")} read
          </span>
          <progress aria-label="Backends read" value={loading.done} max={loading.total} />
        </span>
        <IconButton icon={X} label="Stop reading backends" onClick={() => runCommand("stopReading")} />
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
