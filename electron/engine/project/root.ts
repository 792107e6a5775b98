import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { CliKind, LocalSide } from "../../../shared/api/overview.ts";
import { TERRAFORM_REGISTRY, TOFU_REGISTRY } from "../../../shared/state/provider.ts";
import { readPreferences } from "../data/settings.ts";
import { listFolder, readText } from "../files.ts";
import { readHead } from "../stores/read-file.ts";
import { encryptsState } from "../terraform/encryption.ts";
import { type BackendRecord, type ResolvedBackend, readBackendRecord, recordPath, resolveBackend } from "./backend.ts";
import { isConfigurationFile } from "./blocks.ts";
import { type Configuration, readConfiguration } from "./configuration.ts";
import { environmentOf, type Setup } from "./setup.ts";
import { erroredInCache, readUnitFile } from "./terragrunt/files.ts";
import { selectedWorkspace } from "./workspaces.ts";

export interface FoundSide extends LocalSide {
  lineage: string | undefined;
}

export interface Root extends Setup {
  isInitialised: boolean;
  backend: ResolvedBackend;
  selected: string;
  /** The CLI that the user chose for it or, failing that, that its files point to, or else the user's default. */
  uses: CliKind | undefined;
  /** It has a terragrunt.hcl, and is run through Terragrunt. */
  isUnit: boolean;
  /** What its code or its environment says of OpenTofu's state encryption, if anything. */
  encrypts: boolean | undefined;
  /** Files that may hold work which the workspace's state lacks. */
  localSides: FoundSide[];
}

async function cliEvidence(
  path: string,
  names: readonly string[],
  configuration: Configuration,
  record: BackendRecord,
): Promise<CliKind | undefined> {
  if (configuration.needsTofu) return "tofu";
  const lockFile = (await readText(join(path, ".terraform.lock.hcl"))) ?? "";
  const clues: [tofu: boolean, terraform: boolean][] = [
    [lockFile.includes(`"${TOFU_REGISTRY}/`), lockFile.includes(`"${TERRAFORM_REGISTRY}/`)],
    [names.includes(".opentofu-version"), names.includes(".terraform-version")],
    // Only today's Terraform writes its backend record without `modules`.
    [false, Boolean(record.terraform_version && !record.modules)],
  ];
  const clue = clues.find(([tofu, terraform]) => tofu !== terraform);
  return clue && (clue[0] ? "tofu" : "terraform");
}

const HEAD_BYTES = 2048;

/** Judges by the first lines alone, because this runs on every change to the folder. */
async function localSideAt(name: string, path: string): Promise<FoundSide[]> {
  const bytes = await readHead(path, HEAD_BYTES);
  const [bytesRead, head] = [bytes.length, legacyHookDecode(bytes, "utf-8")];
  // What a migration to a remote backend leaves behind is zero bytes, or a state with nothing in it.
  // A failed destroy leaves an errored.tfstate with nothing in it, and that matters.
  const hasContent =
    bytesRead === HEAD_BYTES ||
    (name === "errored.tfstate" && bytesRead > 0) ||
    /"(instances|value|primary|encrypted_data)"/.test(head);
  return hasContent ? [{ name, path, lineage: /"lineage":\s*"([^"]*)"/.exec(head)?.[1] }] : [];
}

async function findLocalSides(root: Root, record: BackendRecord): Promise<FoundSide[]> {
  const { path, workingFolder, backend, isUnit } = root;
  const errored = [
    join(path, "errored.tfstate"),
    join(workingFolder, "errored.tfstate"),
    ...(isUnit ? await erroredInCache(path) : []),
  ];
  const names = new Map(errored.map((file) => [file, "errored.tfstate"]));
  if (!backend.local && !awaitsTerragrunt(root)) names.set(join(path, "terraform.tfstate"), "terraform.tfstate");
  if ((record.remote?.type || record.resources) && !record.backend)
    names.set(recordPath(root), ".terraform/terraform.tfstate");
  const sides = await Promise.all(
    [...names].filter(([file]) => file !== backend.local?.defaultPath).map(([file, name]) => localSideAt(name, file)),
  );
  return sides.flat();
}

/** Where a unit's state is, only Terragrunt can say. */
export const awaitsTerragrunt = ({ backend }: Root): boolean => backend.type === "terragrunt";

export async function readRoot(setup: Setup, known?: Configuration): Promise<Root> {
  const { path, workingFolder } = setup;
  const isUnit = Boolean(await readUnitFile(path, await listFolder(path)));
  const names = await listFolder(workingFolder);
  // A cache that has been cleared must not pass for a root with an empty local state.
  const isWaiting = isUnit && !(setup.unit && names.some(isConfigurationFile));
  const configuration = (!setup.unit && known) || (await readConfiguration(workingFolder, names));
  const record = isWaiting ? {} : await readBackendRecord(setup);
  const evident = setup.settings.cli ?? (await cliEvidence(workingFolder, names, configuration, record));
  const encrypts =
    evident !== "terraform" && (encryptsState(environmentOf(setup).TF_ENCRYPTION) ?? configuration.encrypts);
  // Terragrunt and a custom command pick their own CLI, and Terraform cannot read what OpenTofu encrypts.
  const takesDefault = !evident && !isUnit && !setup.settings.command && !encrypts;
  const uses = takesDefault ? (await readPreferences(setup.home))?.defaultCli : evident;
  const root: Root = {
    ...setup,
    isUnit,
    encrypts,
    backend: isWaiting ? { type: "terragrunt", config: {} } : resolveBackend(workingFolder, configuration, record),
    isInitialised: record.backend !== undefined,
    selected: await selectedWorkspace(setup),
    uses,
    localSides: [],
  };
  return setup.target ? root : { ...root, localSides: await findLocalSides(root, record) };
}
