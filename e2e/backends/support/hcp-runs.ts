// The stand-in's runs. Nothing is executed: each has the outcome that the test has set.
import type { Call, Hcp, HcpWorkspace, Reply, Route } from "./hcp.ts";

export interface HcpRun {
  id: string;
  workspace: HcpWorkspace;
  isDestroy: boolean;
  status: "planning" | "planned" | "planned_and_finished" | "applied" | "discarded" | "canceled";
}

const APPLY_LOG = "Terraform v1\non linux\n\nterraform_data.b: Creation complete after 0s\n\nApply complete!\n";

export function runRoutes(hcp: Hcp, archive: string, workspaceData: (workspace: HcpWorkspace) => object): Route[] {
  const onRun =
    (answer: (run: HcpRun, call: Call) => Reply | undefined) =>
    (call: Call): Reply | undefined => {
      const run = hcp.runs.find(({ id }) => id === call.parts[0]);
      return run && answer(run, call);
    };
  const stage = ({ id, status }: HcpRun, type: "plans" | "applies"): object => ({
    id,
    type,
    attributes: {
      status: status === "planning" ? "running" : status === "canceled" ? "canceled" : "finished",
      "log-read-url": `${archive}/${id}/${type}`,
    },
  });
  const shown = (run: HcpRun): Reply => {
    const { id, status, workspace } = run;
    const isWaiting = status === "planned";
    const data = {
      id,
      type: "runs",
      attributes: {
        status,
        "has-changes": true,
        actions: { "is-confirmable": isWaiting, "is-discardable": isWaiting, "is-cancelable": status === "planning" },
        permissions: { "can-apply": true },
      },
      relationships: {
        plan: { data: { id, type: "plans" } },
        apply: { data: { id, type: "applies" } },
        workspace: { data: { id: workspace.id, type: "workspaces" } },
      },
    };
    return [200, { data, included: [stage(run, "plans"), workspaceData(workspace)] }];
  };
  const configuration = (id: string): Reply => [
    200,
    {
      data: { id, type: "configuration-versions", attributes: { status: "uploaded", "upload-url": `${archive}/code` } },
    },
  ];

  return [
    [
      "POST",
      /\/configuration-versions$/,
      ({ data }) => configuration(data.attributes.speculative ? "cv-speculative" : "cv-real"),
    ],
    ["GET", /\/configuration-versions\/(.*)$/, ({ parts }) => configuration(parts[0] ?? "")],
    [
      "POST",
      /^\/api\/v2\/runs$/,
      ({ data: { attributes, relationships } }) => {
        const workspace = hcp.workspaces.find(({ id }) => id === relationships.workspace.data.id);
        if (!workspace) return undefined;
        const isSpeculative = relationships["configuration-version"].data.id === "cv-speculative";
        const isAutomatic = !isSpeculative && (attributes["auto-apply"] ?? workspace.attributes["auto-apply"]);
        const status = hcp.outcome.isSlow
          ? "planning"
          : isSpeculative
            ? "planned_and_finished"
            : isAutomatic
              ? "applied"
              : "planned";
        const run: HcpRun = {
          id: `run-${hcp.runs.length + 1}`,
          workspace,
          status,
          isDestroy: Boolean(attributes["is-destroy"]),
        };
        hcp.runs.push(run);
        return shown(run);
      },
    ],
    ["GET", /\/runs\/([^/]+)$/, onRun(shown)],
    ["GET", /\/runs\/([^/]+)\/(?:run-events|task-stages)$/, () => [200, { data: [] }]],
    [
      "GET",
      /\/runs\/([^/]+)\/plan\/json-output$/,
      () => (hcp.outcome.json ? [307, "", { location: `${archive}/plan.json` }] : undefined),
    ],
    ["GET", /^\/archive\/plan\.json$/, () => [200, hcp.outcome.json]],
    ["GET", /\/v2\/plans\/([^/]+)$/, onRun((run) => [200, { data: stage(run, "plans") }])],
    ["GET", /\/v2\/applies\/([^/]+)$/, onRun((run) => [200, { data: stage(run, "applies") }])],
    [
      "GET",
      /^\/archive\/(run-\d+)\/(plans|applies)$/,
      onRun(({ status }, { parts, query }) => {
        // A log is framed by the ASCII marks for the start and the end of a text.
        const log =
          status === "planning"
            ? "\x02Refreshing state...\n"
            : `\x02${parts[1] === "plans" ? `Refreshing state...\n${hcp.outcome.log}` : APPLY_LOG}\x03`;
        const offset = Number(query.get("offset"));
        return [200, Buffer.from(log).toString("utf8", offset, offset + Number(query.get("limit")))];
      }),
    ],
    [
      "POST",
      /\/runs\/([^/]+)\/actions\/(apply|discard|cancel)$/,
      onRun((run, { parts: [, action] }) => {
        if (run.status !== (action === "cancel" ? "planning" : "planned"))
          return [409, { errors: [{ title: "transition not allowed" }] }];
        run.status = action === "apply" ? "applied" : action === "discard" ? "discarded" : "canceled";
        if (action === "apply") hcp.store(run.workspace, hcp.outcome.state);
        return [202];
      }),
    ],
  ];
}
