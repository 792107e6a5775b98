import { join } from "node:path";
import { installOnce, toolsFolder } from "./conda.ts";

const PACKAGES = [
  ...["minio-server=2025.01.20", "postgresql=18.6", "consul=1.7.3"],
  ...["kubernetes-server=1.34.3", "etcd=3.4.16", "terragrunt=1.0.6", "openssl"],
];

const prefix = join(toolsFolder, "servers");

export const serverPrograms: string = join(prefix, "bin");

export const installServers = (): Promise<void> => installOnce(prefix, PACKAGES);
