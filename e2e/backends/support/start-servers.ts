// Starts the real servers on loopback, each on a free port and with nothing to call home to.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CreateBucketCommand, PutBucketVersioningCommand } from "@aws-sdk/client-s3";
import { execa, type ResultPromise } from "execa";
import { httpClient } from "../../../electron/engine/services/request.ts";
import { serverPrograms } from "../../../scripts/set-up/servers.ts";
import { BUCKET, CLUSTER_TOKEN, minioClient, S3_LOGIN, type Servers, VIEWER_TOKEN } from "./servers.ts";

async function freePorts(count: number): Promise<number[]> {
  const listeners = Array.from({ length: count }, () => createServer());
  await Promise.all(listeners.map((listener) => new Promise<void>((done) => listener.listen(0, "127.0.0.1", done))));
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  await Promise.all(listeners.map((listener) => new Promise((done) => listener.close(done))));
  return ports;
}

const program = (name: string): string => join(serverPrograms, name);

/** PostgreSQL refuses to run as root. */
const unprivileged = (command: string[]): string[] =>
  process.getuid?.() === 0 ? ["unshare", "--user", "--map-user=1000", "--map-group=1000", ...command] : command;

const kubeconfigFor = (port: number, authority: string): object => ({
  apiVersion: "v1",
  kind: "Config",
  "current-context": "lab",
  clusters: [{ name: "lab", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": authority } }],
  users: [
    { name: "admin", user: { token: CLUSTER_TOKEN } },
    { name: "viewer", user: { token: VIEWER_TOKEN } },
  ],
  contexts: [
    { name: "lab", context: { cluster: "lab", user: "admin" } },
    { name: "team/viewer", context: { cluster: "lab", user: "viewer" } },
  ],
});

export async function startServers(): Promise<{ servers: Servers; stop(): Promise<void> }> {
  const folder = mkdtempSync(join(tmpdir(), "statecraft-servers-"));
  const at = (name: string): string => join(folder, name);
  const running: ResultPromise[] = [];
  const run = ([name = "", ...args]: string[]) => execa(name, args, { cwd: folder });
  async function stop(): Promise<void> {
    // Their data is thrown away, and the API server takes long to stop politely.
    for (const server of running)
      server.kill(server.nodeChildProcess.spawnargs.includes(program("postgres")) ? "SIGQUIT" : "SIGKILL");
    await Promise.all(running);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async function start(
    command: string[],
    isReady: () => Promise<unknown>,
    env: Record<string, string> = {},
  ): Promise<void> {
    const [name = "", ...args] = command;
    const log = at(`${running.length}.log`);
    const server = execa(name, args, { cwd: folder, env, reject: false, stdout: "ignore", stderr: { file: log } });
    running.push(server);
    for (const deadline = Date.now() + 120_000; !(await isReady().catch(() => false)); await setTimeout(100)) {
      if (server.nodeChildProcess.exitCode !== null || Date.now() > deadline)
        throw new Error(`${command.join(" ")} did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
    }
  }

  try {
    const [s3 = 0, pg = 0, consul = 0, serf, raft, etcd, peer, cluster = 0] = await freePorts(8);
    const servers: Servers = {
      s3,
      pg,
      consul,
      kubeconfig: at("kubeconfig"),
      certificate: at("cert.pem"),
      key: at("key.pem"),
    };
    await run([
      ...[program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=localhost"],
      ...["-keyout", "key.pem", "-out", "cert.pem", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"],
    ]);
    const http = await httpClient({ SSL_CERT_FILE: servers.certificate });
    const answers =
      (address: string, expected = /^/, headers = {}) =>
      async (): Promise<boolean> => {
        const { status, body } = await http(new URL(address), { headers });
        return status === 200 && expected.test(body.toString());
      };

    async function startMinio(): Promise<void> {
      await start(
        [program("minio"), "server", "minio", "--address", `127.0.0.1:${s3}`, "--quiet"],
        answers(`http://127.0.0.1:${s3}/minio/health/cluster`),
        {
          MINIO_ROOT_USER: S3_LOGIN.accessKeyId,
          MINIO_ROOT_PASSWORD: S3_LOGIN.secretAccessKey,
          MINIO_UPDATE: "off",
          MINIO_BROWSER: "off",
          MINIO_CALLHOME_ENABLE: "off",
          HOME: folder,
        },
      );
      const client = minioClient(s3);
      await client.send(new CreateBucketCommand({ Bucket: BUCKET }));
      await client.send(
        new PutBucketVersioningCommand({ Bucket: BUCKET, VersioningConfiguration: { Status: "Enabled" } }),
      );
    }

    async function startPostgres(): Promise<void> {
      await run(unprivileged([program("initdb"), "-D", "pg", "-U", "tf", "-A", "trust", "--no-sync"]));
      await start(
        unprivileged([program("postgres"), "-D", "pg", "-h", "127.0.0.1", "-p", String(pg), "-k", "", "-F"]),
        () => run([program("pg_isready"), "-h", "127.0.0.1", "-p", String(pg), "-U", "tf"]),
      );
    }

    const startConsul = (): Promise<void> =>
      start(
        [
          ...[
            program("consul"),
            "agent",
            "-dev",
            "-bind",
            "127.0.0.1",
            "-client",
            "127.0.0.1",
            "-http-port",
            String(consul),
            "-hcl",
          ],
          `disable_update_check=true ports{dns=-1 grpc=-1 serf_wan=-1 serf_lan=${serf} server=${raft}} connect{enabled=false}`,
        ],
        answers(`http://127.0.0.1:${consul}/v1/health/state/passing`, /serfHealth/),
      );

    async function startCluster(): Promise<void> {
      const store = `http://127.0.0.1:${etcd}`;
      writeFileSync(at("tokens.csv"), `${CLUSTER_TOKEN},admin,1,system:masters\n${VIEWER_TOKEN},viewer,2\n`);
      writeFileSync(servers.kubeconfig, JSON.stringify(kubeconfigFor(cluster, servers.certificate)));
      await start(
        [
          ...[program("etcd"), "--data-dir", "etcd", "--listen-client-urls", store, "--advertise-client-urls", store],
          ...["--listen-peer-urls", `http://127.0.0.1:${peer}`],
        ],
        answers(`${store}/health`),
      );
      await start(
        [
          ...[program("kube-apiserver"), "--etcd-servers", store, "--secure-port", String(cluster)],
          ...["--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none"],
          ...["--tls-cert-file", "cert.pem", "--tls-private-key-file", "key.pem", "--token-auth-file", "tokens.csv"],
          ...["--authorization-mode", "RBAC", "--service-cluster-ip-range", "10.0.0.0/24"],
          ...["--service-account-key-file", "key.pem", "--service-account-signing-key-file", "key.pem"],
          ...["--service-account-issuer", `https://127.0.0.1:${cluster}`],
          // No controller runs to make the account that a pod would need.
          ...["--disable-admission-plugins", "ServiceAccount"],
        ],
        answers(`https://127.0.0.1:${cluster}/readyz`, /ok/, { authorization: `Bearer ${CLUSTER_TOKEN}` }),
      );
    }

    for (const started of await Promise.allSettled([startMinio(), startPostgres(), startConsul(), startCluster()]))
      if (started.status === "rejected") throw started.reason;
    return { servers, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
