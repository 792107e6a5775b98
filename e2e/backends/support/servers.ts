// How a test finds the servers that `npm run test:backends` has started.
import { S3Client } from "@aws-sdk/client-s3";

export interface Servers {
  s3: number;
  pg: number;
  consul: number;
  kubeconfig: string;
  /** For 127.0.0.1 and localhost, and trusted through SSL_CERT_FILE. */
  certificate: string;
  key: string;
}

export const BUCKET = "states";
export const S3_LOGIN = { accessKeyId: "labuser", secretAccessKey: "s3-lab-password" };
export const CLUSTER_TOKEN = "cluster-lab-token";
export const VIEWER_TOKEN = "cluster-viewer-token";

export const minioClient = (port: number): S3Client =>
  new S3Client({
    endpoint: `http://127.0.0.1:${port}`,
    region: "us-east-1",
    forcePathStyle: true,
    credentials: S3_LOGIN,
  });

export function runningServers(): Servers {
  const { STATECRAFT_SERVERS } = process.env;
  if (!STATECRAFT_SERVERS) throw new Error("These tests need their servers: run them with `npm run test:backends`.");
  return JSON.parse(STATECRAFT_SERVERS);
}

/** What a user of these servers would have in their shell. */
export const environmentFor = (servers: Servers): Record<string, string> => ({
  STATECRAFT_SERVERS: JSON.stringify(servers),
  SSL_CERT_FILE: servers.certificate,
  KUBECONFIG: servers.kubeconfig,
  AWS_ACCESS_KEY_ID: S3_LOGIN.accessKeyId,
  AWS_SECRET_ACCESS_KEY: S3_LOGIN.secretAccessKey,
  AWS_ENDPOINT_URL: `http://127.0.0.1:${servers.s3}`,
  TG_TELEMETRY_TRACE_EXPORTER: "none",
  TG_TELEMETRY_METRIC_EXPORTER: "none",
});
