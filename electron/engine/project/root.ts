import { open } from "node:fs/promises";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { CliKind, LocalSide } from "../../../shared/api/overview.ts";
import { TERRAFORM_REGISTRY, TOFU_REGISTRY } from "../../../shared/state/provider.ts";
import { listFolder, readText, unlessMissing } from "../files.ts";
import { type BackendRecord, type ResolvedBackend, readBackendRecord, recordPath, resolveBackend } from "./backend.ts";
import { type Configuration, readConfiguration } from "./configuration.ts";
import type { Setup } from "./setup.ts";
import { selectedWorkspace } from "./workspaces.ts";

export interface FoundSide extends LocalSide {
  lineage: string | undefined;
}

export interface Root extends Setup {
  isInitialised: boolean;
  backend: ResolvedBackend;
  selected: string;
  /** The CLI that the user chose for it or, failing that, that its files point to. */
  uses: CliKind | undefined;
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
  const file = await unlessMissing(open(path, "r"));
  const { buffer, bytesRead = 0 } =
    (await file?.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0).finally(() => file.close())) ?? {};
  const head = legacyHookDecode(buffer?.subarray(0, bytesRead) ?? new Uint8Array(), "utf-8");
  // What a migration to a remote backend leaves behind is zero bytes, or a state with nothing in it.
  // A failed destroy leaves an errored.tfstate with nothing in it, and that matters.
  const hasContent =
    bytesRead === HEAD_BYTES ||
    (name === "errored.tfstate" && bytesRead > 0) ||
    /"(instances|value|primary)"/.test(head);
  return hasContent ? [{ name, path, lineage: /"lineage":\s*"([^"]*)"/.exec(head)?.[1] }] : [];
}

async function findLocalSides(root: Setup, { local }: ResolvedBackend, record: BackendRecord): Promise<FoundSide[]> {
  const paths = new Map([["errored.tfstate", join(root.path, "errored.tfstate")]]);
  if (!local) paths.set("terraform.tfstate", join(root.path, "terraform.tfstate"));
  if ((record.remote?.type || record.resources) && !record.backend)
    paths.set(".terraform/terraform.tfstate", recordPath(root));
  const sides = await Promise.all(
    [...paths].filter(([, path]) => path !== local?.defaultPath).map(([name, path]) => localSideAt(name, path)),
  );
  return sides.flat();
}

export async function readRoot(setup: Setup, known?: Configuration): Promise<Root> {
  const { path } = setup;
  const names = await listFolder(path);
  const configuration = known ?? (await readConfiguration(path, names));
  const record = await readBackendRecord(setup);
  const backend = resolveBackend(path, configuration, record);
  return {
    ...setup,
    backend,
    isInitialised: record.backend !== undefined,
    selected: await selectedWorkspace(setup),
    uses: setup.settings.cli ?? (await cliEvidence(path, names, configuration, record)),
    localSides: setup.target ? [] : await findLocalSides(setup, backend, record),
  };
}
