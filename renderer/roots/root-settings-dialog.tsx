import { X } from "lucide-react";
import { useState } from "react";
import type { RootSettings } from "../../shared/api/roots.ts";
import { fail } from "../../shared/failure.ts";
import { engine } from "../engine/connection.ts";
import { useRootView } from "../engine/store.ts";
import { Button, IconButton, SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog, showDetour } from "../ui/dialog.tsx";

const listOf = (text: string, separator: RegExp): string[] =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

function parseEnvironment(text: string): Record<string, string> {
  const pairs = listOf(text, /\n/).map(
    (line) =>
      /^(\w+)=(.*)$/.exec(line)?.slice(1) ?? fail("bad-request", "Each line of the environment must be NAME=value."),
  );
  return Object.fromEntries(pairs);
}

interface TargetRow {
  id: number;
  name: string;
  backendConfig: string;
  varFiles: string;
}

function RootSettingsDialog({ root, settings }: { root: string; settings: RootSettings }) {
  const name = useRootView(root)?.name;
  const [cli, setCli] = useState(settings.cli ?? "");
  const [command, setCommand] = useState(settings.command ?? "");
  const [env, setEnv] = useState(
    Object.entries(settings.env ?? {})
      .map((pair) => pair.join("="))
      .join("\n"),
  );
  const [varFiles, setVarFiles] = useState(settings.varFiles?.join(", ") ?? "");
  const [targets, setTargets] = useState<TargetRow[]>(
    settings.targets?.map((target, id) => ({
      id,
      name: target.name,
      backendConfig: target.backendConfig.join(", "),
      varFiles: target.varFiles.join(", "),
    })) ?? [],
  );
  const edit = (id: number, field: keyof TargetRow) => (text: string) =>
    setTargets(targets.map((row) => (row.id === id ? { ...row, [field]: text } : row)));

  const save = (): Promise<void> =>
    engine.configureRoot({
      root,
      settings: {
        cli: (cli || undefined) as RootSettings["cli"],
        command: command.trim() || undefined,
        env: parseEnvironment(env),
        varFiles: listOf(varFiles, /,/),
        targets: targets.map((row) => ({
          name: row.name.trim() || fail("bad-request", "A target needs a name."),
          backendConfig: listOf(row.backendConfig, /,/),
          varFiles: listOf(row.varFiles, /,/),
        })),
      },
    });

  return (
    <FormDialog
      title={`How ${name} is run`}
      action="Save"
      hint="Saved in your data folder, not in the project."
      onSubmit={save}
    >
      <SelectField
        label="CLI"
        value={cli}
        options={[
          ["", "As its files say"],
          ["terraform", "Terraform"],
          ["tofu", "OpenTofu"],
        ]}
        onChange={setCli}
      />
      <TextField
        label="Or a command of your own"
        placeholder="aws-vault exec prod -- tofu"
        value={command}
        onChange={setCommand}
      />
      <label className="field">
        <span>Environment, one NAME=value a line. It is stored unencrypted, so use a command for credentials.</span>
        <textarea
          className="input mono"
          rows={2}
          placeholder="AWS_PROFILE=prod"
          value={env}
          onChange={({ target }) => setEnv(target.value)}
        />
      </label>
      <TextField
        label="Var files, separated by commas"
        placeholder="common.tfvars"
        value={varFiles}
        onChange={setVarFiles}
      />
      {targets.map((row) => (
        <div key={row.id} className="line" style={{ alignItems: "end" }}>
          <TextField label="Target" placeholder="prod" value={row.name} onChange={edit(row.id, "name")} />
          <TextField
            label="-backend-config"
            placeholder="prod.hcl"
            value={row.backendConfig}
            onChange={edit(row.id, "backendConfig")}
          />
          <TextField
            label="Its var files"
            placeholder="prod.tfvars"
            value={row.varFiles}
            onChange={edit(row.id, "varFiles")}
          />
          <IconButton
            icon={X}
            label="Remove target"
            onClick={() => setTargets(targets.filter((other) => other !== row))}
          />
        </div>
      ))}
      <div className="line">
        <Button onClick={() => setTargets([...targets, { id: Date.now(), name: "", backendConfig: "", varFiles: "" }])}>
          Add a target
        </Button>
        <span className="dim">for each environment that you pick with -backend-config</span>
      </div>
    </FormDialog>
  );
}

export async function openRootSettings(root: string): Promise<void> {
  showDetour(<RootSettingsDialog root={root} settings={await engine.rootSettings({ root })} />);
}
