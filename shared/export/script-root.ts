// How a script runs Terraform as a root's settings say, without holding any of their secrets.
import { shellWord } from "../quoting.ts";
import type { IsCopy } from "../secrets/copies.ts";
import { hasSecretShape, isSecretName } from "../secrets/shapes.ts";
import type { ExportedRoot } from "./input.ts";

/** Settings that say where and never how to get in. Any other may be a secret, whatever it is called. */
const PLAIN_VARIABLE =
  /^(?!TF_VAR_)(\w+_)?(PROFILE|REGION|ZONE|PROJECT|CONTEXT|CTX|NAMESPACE|ORGANIZATION|HOSTNAME|DIR|FILE|PATH|(SUBSCRIPTION|TENANT)_ID)$|^KUBECONFIG$/;
const PLAIN_BACKEND_SETTING =
  /^(bucket|key|region|profile|path|prefix|encrypt|use_lockfile|dynamodb_table|namespace|secret_suffix|\w+_(name|prefix|dir))$/;

/** The script's variables that its user must set, with the value that each stands for. */
export type Asked = Map<string, string>;

export interface ScriptRoot {
  /** Runs the CLI in the root, on its real state. */
  real: string;
  /** Runs it on the copies in `$work`, where no backend is in reach. */
  onCopies: string;
  /** For a target. */
  initArguments?: string[];
}

/** `name` is the state's in the script. */
export function scriptRoot(root: ExportedRoot, name: string, asked: Asked, isCopy: IsCopy): ScriptRoot {
  const ask = (wanted: string, value: string): string => {
    let variable = wanted;
    for (let n = 2; (asked.get(variable) ?? value) !== value; n++) variable = `${wanted}_${n}`;
    asked.set(variable, value);
    return `"$${variable}"`;
  };
  const isHarmless = (value: string): boolean => !hasSecretShape(value) && !isCopy(value);
  // Under its own name, a variable would reach the script's other roots too.
  const own = (setting: string): string => `${name}_${setting}`.toUpperCase();
  const assignment = (variable: string, value: string, isPlain: boolean): string =>
    `${variable}=${isPlain && isHarmless(value) ? shellWord(value) : ask(`${name.toUpperCase()}_${variable}`, value)}`;
  const word = (text: string, plain: RegExp, otherwise: string, isSecret = false): string => {
    const [, variable, value = ""] = /^(\w+)=(.*)$/s.exec(text) ?? [];
    if (variable) return assignment(variable, value, plain.test(variable));
    return isHarmless(text) && !isSecret ? shellWord(text) : ask(own(otherwise), text);
  };

  const env = Object.entries(root.env)
    .filter(([variable]) => variable !== "TF_DATA_DIR" || !root.backendConfig)
    .map(([variable, value]) => assignment(variable, value, PLAIN_VARIABLE.test(variable)));
  const command = root.command.map((text, at) =>
    word(text, PLAIN_VARIABLE, "argument", isSecretName(/^--?([\w-]+)$/.exec(root.command[at - 1] ?? "")?.[1] ?? "")),
  );
  const line = (folder: string, overrides: string[], words: string[]): string =>
    `(cd ${folder} && ${[...env, ...overrides, ...words].join(" ")} "$@")`;
  const plain = root.plainCommand?.map(shellWord) ?? command;

  // Wrappers and version managers find their files from the root's folder.
  const folder = shellWord(`./${root.folder}`);
  const ownData = root.backendConfig ? [`TF_DATA_DIR="$work/${name}.data"`] : [];
  const noBackend = ["TF_WORKSPACE=default", 'TF_DATA_DIR="$work/.terraform"'];
  if ("TF_ENCRYPTION" in root.env) noBackend.push("TF_ENCRYPTION=");
  return {
    real: line(folder, [`TF_WORKSPACE=${shellWord(root.workspace)}`, ...ownData], command),
    onCopies:
      root.cli?.hasChdir === false
        ? line('"$work"', noBackend, plain)
        : line(folder, noBackend, [...plain, '-chdir="$work"']),
    initArguments: root.backendConfig?.map(
      (setting) => `-backend-config=${word(setting, PLAIN_BACKEND_SETTING, "backend")}`,
    ),
  };
}
