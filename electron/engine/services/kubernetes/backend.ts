// The kubernetes backend: a state in Secrets, and its lock in a Lease.
import { homedir } from "node:os";
import { delimiter, resolve } from "node:path";
import type { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { parseLockInfo } from "../../stores/lock-info.ts";
import { gunzipState } from "../gunzip.ts";
import { type Access, isOn, nested, type Service, settingOf } from "../service.ts";
import { connectCluster, inNamespace } from "./cluster.ts";
import { loadKubeconfig } from "./kubeconfig.ts";

/** The backend's own settings override its kubeconfig, or stand in for one. */
function kubeconfigOf(access: Access): KubeConfig {
  const { config, env, folder } = access;
  const setting = (name: string, variable: string): string => settingOf(access)(name, `KUBE_${variable}`);
  const paths = setting("config_path", "CONFIG_PATH")
    ? [setting("config_path", "CONFIG_PATH")]
    : ((config.config_paths as string[] | undefined) ?? env.KUBE_CONFIG_PATHS?.split(delimiter) ?? []);
  const loaded = loadKubeconfig(paths.map((path) => resolve(folder, path.replace(/^~/, homedir()))));
  const context = loaded.getContextObject(setting("config_context", "CTX") || loaded.currentContext);
  const given = (fields: object): object => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
  const pem = (name: string, variable: string): string => btoa(setting(name, variable));
  const exec = nested(config, "exec");

  const cluster = {
    server: "",
    skipTLSVerify: false,
    ...loaded.getCluster(setting("config_context_cluster", "CTX_CLUSTER") || (context?.cluster ?? "")),
    ...given({
      server: setting("host", "HOST").replace(/^(?=.)(?!\w+:\/\/)/, "https://"),
      caData: pem("cluster_ca_certificate", "CLUSTER_CA_CERT_DATA"),
      skipTLSVerify: isOn(setting("insecure", "INSECURE")),
    }),
    name: "cluster",
  };
  const user = {
    ...loaded.getUser(setting("config_context_auth_info", "CTX_AUTH_INFO") || (context?.user ?? "")),
    ...given({
      token: setting("token", "TOKEN"),
      certData: pem("client_certificate", "CLIENT_CERT_DATA"),
      keyData: pem("client_key", "CLIENT_KEY_DATA"),
      exec: exec.command && exec,
    }),
    name: "user",
  };
  // A credentials plugin must see the root's environment, such as its AWS_PROFILE, and not ours.
  if (user.exec) {
    const own = Array.isArray(user.exec.env) ? user.exec.env : [];
    const variables = Object.entries({ ...env, ...(Array.isArray(user.exec.env) ? {} : user.exec.env) });
    user.exec = { ...user.exec, env: [...variables.map(([name, value]) => ({ name, value })), ...own] };
  }
  loaded.loadFromClusterAndUser(cluster, user);
  return loaded;
}

export async function kubernetesService(access: Access): Promise<Service> {
  const setting = settingOf(access);
  const cluster = await connectCluster(kubeconfigOf(access), access.env);
  const namespace = setting("namespace", "KUBE_NAMESPACE") || "default";
  const nameOf = (workspace: string): string => `tfstate-${workspace}-${setting("secret_suffix")}`;

  return {
    async stored(workspace, signal) {
      const parts: Buffer[] = [];
      for (;;) {
        const name = nameOf(workspace) + (parts.length > 0 ? `-part-${parts.length}` : "");
        const part = (await cluster.get(inNamespace(namespace, "secrets", name), { signal }))?.data?.tfstate;
        if (!part) return parts.length > 0 ? { bytes: await gunzipState(Buffer.concat(parts)) } : undefined;
        parts.push(Buffer.from(part, "base64"));
      }
    },

    /** The Lease outlives the lock. */
    async peek(workspace) {
      const lease = await cluster.get(inNamespace(namespace, "leases", `lock-${nameOf(workspace)}`));
      const id = lease?.spec?.holderIdentity;
      return id ? { ...parseLockInfo(lease.metadata.annotations?.["app.terraform.io/lock-info"]), id } : undefined;
    },
  };
}
