import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { fail } from "../../../../shared/failure.ts";
import { rememberBriefly } from "../../terraform/remember.ts";
import { type Cluster, connectCluster } from "./cluster.ts";

/** As for kubectl, the first file to define a name wins. The library would refuse a repeat, and guess at a server where there is none. */
export function loadKubeconfig(paths: readonly string[]): KubeConfig {
  const files = paths.map((path) => {
    const file = new KubeConfig();
    try {
      file.loadFromFile(path);
    } catch {
      // The parser's message quotes the file, and so its credentials.
      fail("unreadable", `${path} cannot be read as a kubeconfig.`);
    }
    return file;
  });
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: files.flatMap(({ clusters }) => clusters),
    users: files.flatMap(({ users }) => users),
    contexts: files.flatMap(({ contexts }) => contexts),
    currentContext: files.find(({ currentContext }) => currentContext)?.currentContext,
  });
  return config;
}

export function usersKubeconfig(): KubeConfig {
  const named = (process.env.KUBECONFIG || join(homedir(), ".kube", "config")).split(delimiter).filter(Boolean);
  const found = named.filter((path) => existsSync(path));
  return found.length > 0
    ? loadKubeconfig(found)
    : fail("not-found", `There is no kubeconfig at ${named.join(" or ")}.`);
}

export const usersCluster = (context: string): Promise<Cluster> =>
  rememberBriefly(["cluster", process.env.KUBECONFIG, context], async () => {
    const config = usersKubeconfig();
    config.setCurrentContext(context);
    return connectCluster(config, process.env);
  });
