import { Boxes, FileJson, FlaskConical, FolderOpen, Layers, type LucideIcon } from "lucide-react";
import type { CommandId } from "../../shared/commands.ts";
import { openPaths } from "../app/open.ts";
import { runCommand } from "../commands/actions.tsx";
import { keysOf } from "../commands/keys.ts";
import { useEngine } from "../engine/store.ts";
import "./welcome.css";

const CHOICES: [CommandId, LucideIcon, string, string][] = [
  ["openFolder", FolderOpen, "Open folder", "Finds every root, workspace and state under it."],
  ["openFile", FileJson, "Open state file", "Any .tfstate or backup, in format 1 to 4."],
  [
    "openCluster",
    Boxes,
    "Open Kubernetes ConfigMaps",
    "States kept by Gardener's terraformer, through your kubeconfig.",
  ],
  ["openSample", FlaskConical, "Try the sample project", "A scratch copy. Needs no Terraform, account or network."],
];

export function Welcome() {
  const recents = useEngine((store) => store.recents);
  return (
    <main className="stack fill scroll">
      <div className="welcome stack" style={{ minHeight: "auto" }}>
        <div className="line">
          <span className="welcome-logo">
            <Layers />
          </span>
          <div>
            <h1>Statecraft</h1>
            <p className="dim">Browse, reshape and rescue Terraform and OpenTofu state.</p>
          </div>
        </div>
        <div className="stack">
          {CHOICES.map(([command, Icon, title, text]) => (
            <button key={command} type="button" className="welcome-choice line" onClick={() => runCommand(command)}>
              <Icon />
              <span className="stack fill">
                <strong>{title}</strong>
                <span className="dim">{text}</span>
              </span>
              <kbd>{keysOf(command)}</kbd>
            </button>
          ))}
          <p className="dim">Or drop a folder or file here. Nothing is written without your review.</p>
        </div>
        {recents.length > 0 && (
          <section className="stack" aria-label="Recent projects">
            <h2 style={{ marginBottom: 4 }}>Recent</h2>
            {recents.map((path) => (
              <button
                key={path}
                type="button"
                className="welcome-recent line"
                title={path}
                onClick={() => openPaths([path])}
              >
                {path.split(/[/\\]/).at(-1)}
                <span className="clip dim">{path}</span>
              </button>
            ))}
          </section>
        )}
      </div>
    </main>
  );
}
