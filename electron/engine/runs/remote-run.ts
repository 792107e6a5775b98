// A run that HCP Terraform carries out. The CLI starts and streams it, and waits at its own prompt for the user's word.
import { fail, toFailure } from "../../../shared/failure.ts";
import { readPlan } from "../../../shared/plan/read-plan.ts";
import { varFileArguments } from "../project/setup.ts";
import type { Site } from "../project/site.ts";
import { hostOf } from "../services/connect.ts";
import type { Resource } from "../services/hcp/api.ts";
import { isHcp, remoteName } from "../services/hcp/settings.ts";
import { runsRemotely } from "../services/hcp/version-fault.ts";
import { type Host, readWorkspace } from "../services/hcp/workspaces.ts";
import { changeListOf, PLAN_FLAGS, type Run, type RunHooks } from "./run.ts";
import { stream } from "./stream.ts";
import { transcriptOf } from "./transcript.ts";

export interface RemoteWorkspace {
  host: Host;
  resource: Resource;
}

/** `undefined` where plans are made on this machine. */
export async function remoteWorkspaceOf({ root, workspace, cli }: Site): Promise<RemoteWorkspace | undefined> {
  if (!isHcp(root.backend)) return undefined;
  const host = await hostOf(root, await cli());
  const { data: resource } = await readWorkspace(host, workspace);
  return runsRemotely(resource) ? { host, resource } : undefined;
}

function obstacleTo({ root }: Site, { attributes }: Resource): string | undefined {
  if (attributes["vcs-repo"]) return "This workspace is applied from its repository, not from a CLI.";
  // A cloud block turns that off for its own runs, and the remote backend cannot.
  if (attributes["auto-apply"] && root.backend.type === "remote")
    return "This workspace applies automatically, so a run could not wait for your review.";
  return undefined;
}

async function cancel({ api }: Host, id: string): Promise<void> {
  const actions = (await api.call(`runs/${id}`, "that run")).data.attributes.actions as Record<string, boolean>;
  const action = actions["is-cancelable"] ? "cancel" : actions["is-discardable"] ? "discard" : undefined;
  if (action) await api.call(`runs/${id}/actions/${action}`, "that run", { method: "POST" });
}

export async function performRemotely(
  run: Run,
  site: Site,
  { host, resource }: RemoteWorkspace,
  folder: string,
  hooks: RunHooks,
): Promise<void> {
  const { root, workspace } = site;
  const { operation, isConfirmable } = run;
  const { api, settings } = host;
  const remote: NonNullable<Run["remote"]> = { isSpeculative: !isConfirmable, obstacle: obstacleTo(site, resource) };
  run.remote = remote;
  if (isConfirmable && remote.obstacle) fail("refused", remote.obstacle);
  const transcript = transcriptOf(run, hooks.changed);
  let id: string | undefined;
  let offering: Promise<void> | undefined;

  /** Only a workspace's administrators may read a plan as JSON. */
  async function offerPlan(): Promise<void> {
    const plan = await api
      .download(`runs/${id}/plan/json-output`, "that plan")
      .then((json) => readPlan(json, changeListOf(operation)))
      .catch(() => undefined);
    transcript.endPlanText(!plan);
    hooks.planned(plan);
  }

  async function awaitConfirmation(): Promise<void> {
    await offerPlan();
    if (run.status === "stopping") cli.answer("no");
    else if (run.operation !== "apply") run.status = "waiting";
    hooks.changed();
  }

  function interrupt(): void {
    if (run.status === "waiting") cli.answer("no");
    else if (!id) cli.interrupt();
    // Interrupting the CLI would only stop the streaming.
    else
      cancel(host, id).catch((error) => transcript.add(`Error: The run is not cancelled. ${toFailure(error).message}`));
  }

  function onLine(line: string): void {
    transcript.add(line);
    const started = id ? undefined : /^https:\/\/\S+\/runs\/(run-\w+)\s*$/.exec(line)?.[1];
    if (started) {
      id = started;
      const path = [settings.organization, remoteName(settings, workspace), "runs", id].map(encodeURIComponent);
      remote.link = `https://${settings.hostname}/app/${path.join("/")}`;
      if (run.status === "stopping") interrupt();
    }
    if (/Only 'yes' will be accepted to (approve|confirm)\.$/.test(line)) offering ??= awaitConfirmation();
    if (/Only 'yes' will be accepted to cancel\.$/.test(line) && run.status === "stopping") cli.answer("yes");
    if (/discarded using the UI or API/.test(line)) run.status = "stopping";
    if (/approved using the UI or API/.test(line))
      Object.assign(run, { operation: "apply", status: "running", plan: undefined });
  }

  // The last word wins, over any -auto-approve in TF_CLI_ARGS_apply.
  const command = isConfirmable ? ["apply", "-input=true", "-auto-approve=false"] : ["plan", "-input=false"];
  const args = [...command, "-no-color", ...(PLAN_FLAGS[operation] ?? []), ...varFileArguments(root)];
  const cli = await stream(
    await site.cli(),
    { folder: root.path, workspace, isPrompting: isConfirmable },
    args,
    folder,
    onLine,
  );
  run.stream = { ...cli, interrupt };
  if (run.status === "stopping") interrupt();
  await cli.finished.finally(() => offering);
  if (!offering && id) await offerPlan();
}
