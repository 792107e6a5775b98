// Chooses how a workspace's state is read and written.
import { join } from "node:path";
import { fail } from "../../../shared/failure.ts";
import { ENVELOPE_HEAD_BYTES, envelopeHeader } from "../../../shared/state/envelope.ts";
import { stepsForDamagedRemote } from "../doctor/remote-steps.ts";
import { decryptInMirror } from "../proof/decrypt.ts";
import { hostOf, serviceOf } from "../services/connect.ts";
import { isHcp } from "../services/hcp/settings.ts";
import { deleteHcpWorkspace, readWorkspace } from "../services/hcp/workspaces.ts";
import type { Backend } from "../stores/backend.ts";
import { cliBackendStore } from "../stores/cli-backend.ts";
import { localFileStore, removeWorkspace, writeBackup } from "../stores/local-file.ts";
import { readBytes, readHead } from "../stores/read-file.ts";
import type { KeptVersions, Store } from "../stores/store.ts";
import { versionOf } from "../terraform/version.ts";
import { workspaceDelete } from "../terraform/workspace.ts";
import { locationOf } from "./location.ts";
import { lockAdviceFor, missingLock } from "./locking.ts";
import { type Root, readRoot } from "./root.ts";
import type { Site } from "./site.ts";
import { faultOfCachedState } from "./terragrunt/files.ts";
import { preparedRoot } from "./terragrunt/prepare.ts";
import { DEFAULT_WORKSPACE, listWorkspaces } from "./workspaces.ts";

export const backendPrefix = (root: string): string => `backend:${root}#`;

/** Someone may have run init for another environment since the state was read. */
export async function expectSameBackend(root: Root, current?: Root): Promise<void> {
  const [was, now] = [locationOf(root), locationOf(current ?? (await readRoot(root)))];
  if (now.fingerprint !== was.fingerprint)
    fail("changed", `This root's backend was ${was.text}, and is now ${now.text}.`);
}

function backendAt({ root, workspace, cli: findCli }: Site): Backend {
  const { text, fingerprint } = locationOf(root);
  // In this order, since finding a unit's CLI can make Terragrunt run init.
  const cli: Backend["cli"] = () => findCli().then((found) => expectSameBackend(root).then(() => found));
  const host = async () => hostOf(root, await cli());
  return {
    id: `${backendPrefix(root.path)}${fingerprint}#${workspace}`,
    root: root.path,
    workspace,
    location: workspace === DEFAULT_WORKSPACE ? text : `${text}, workspace ${workspace}`,
    whenDamaged: stepsForDamagedRemote(root, workspace),
    lockAdvice: lockAdviceFor(root),
    cli,
    service: async () => serviceOf(root, await cli()),
    recheck: async () => expectSameBackend(root, await preparedRoot(await readRoot(root))),
    async expectExists() {
      if (workspace !== DEFAULT_WORKSPACE && !(await listWorkspaces(root, cli)).includes(workspace))
        fail("not-found", `The backend has no workspace named ${workspace}.`);
    },
    remove: async () => workspaceDelete(await cli(), root.path, workspace),
    ...(isHcp(root.backend) && {
      expectExists: async () => void (await readWorkspace(await host(), workspace)),
      remove: async () => deleteHcpWorkspace(await host(), workspace),
      async fault() {
        const [connected, version] = [await host(), await versionOf(await cli(), root.path)];
        const { hostFault, versionFault } = await import("../services/hcp/version-fault.ts");
        const constraints = version.kind === "terraform" ? await connected.api.constraints() : undefined;
        return (
          hostFault(constraints ?? {}, version) ??
          versionFault((await readWorkspace(connected, workspace)).data, version)
        );
      },
    }),
  };
}

const versionsOf = ({ service, workspace }: Backend): KeptVersions => ({
  list: async (cursor) => (await (await service()).versions?.(workspace, cursor)) ?? { versions: [] },
  read: async (id) =>
    (await (await service()).version?.(workspace, id)) ?? fail("not-found", "This backend keeps no versions."),
});

const WRAPPED_TOFU = /\s(.*[/\\])?tofu(\.exe)?["']?\s*$/i;

/** Whether the file is encrypted or, having no content yet, may have to be. A wrapper can bring a key that nothing shows. */
async function needsTofu({ encrypts, settings }: Root, file: string, sibling: string): Promise<boolean> {
  const headOf = (path: string): Promise<Uint8Array> =>
    readHead(path, ENVELOPE_HEAD_BYTES).catch(() => new Uint8Array());
  const head = await headOf(file);
  if (head.length > 0) return envelopeHeader(head) !== undefined;
  return encrypts ?? (WRAPPED_TOFU.test(settings.command ?? "") || envelopeHeader(await headOf(sibling)) !== undefined);
}

/** An encrypted file is tofu's to read and write, like a remote state, but keeps its ID, its lock and its backups. */
async function localStore(
  site: Site,
  { defaultPath, workspaceFolder: parent }: NonNullable<Root["backend"]["local"]>,
): Promise<Store> {
  const { root, workspace } = site;
  const workspaceFolder = workspace === DEFAULT_WORKSPACE ? undefined : join(parent, workspace);
  const file = workspaceFolder ? join(workspaceFolder, "terraform.tfstate") : defaultPath;
  const plain = await localFileStore(file, { workspaceFolder, forTerraform: root.uses === "terraform" });
  if (!(await needsTofu(root, file, defaultPath))) {
    const fault = root.unit && faultOfCachedState(root.path, file);
    return fault ? { ...plain, faultIn: async () => fault } : plain;
  }
  const store = cliBackendStore({
    ...backendAt({ ...site, cli: () => site.cli("tofu") }),
    id: plain.id,
    location: file,
    whenDamaged: undefined,
    service: async () => ({ stored: async () => ({ bytes: await readBytes(file) }), peek: plain.lock?.holder }),
    backUp: (stored) => writeBackup(file, stored),
    remove: () => removeWorkspace(workspaceFolder ?? fail("refused", "The default workspace cannot be deleted."), file),
  });
  return { ...store, lock: plain.lock };
}

export async function storeAt(site: Site): Promise<Store> {
  const { root } = site;
  const decrypt: Store["decrypt"] = (envelope) => decryptInMirror(site, envelope);
  if (root.backend.local) return { ...(await localStore(site, root.backend.local)), decrypt };
  const backend = backendAt(site);
  const notice = missingLock(root);
  const formerId = `${backendPrefix(root.path)}${locationOf(root).formerFingerprint}#${site.workspace}`;
  return {
    ...cliBackendStore(backend),
    decrypt,
    formerId: formerId === backend.id ? undefined : formerId,
    versions: versionsOf(backend),
    ...(notice && { notice, lock: undefined }),
  };
}
