import pg from "pg";
import { split } from "shlex";
import { type Access, type Service, settingOf } from "./service.ts";

const VARIABLES = {
  host: "PGHOST",
  port: "PGPORT",
  user: "PGUSER",
  password: "PGPASSWORD",
  dbname: "PGDATABASE",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
};

/** The backend takes a URL or `key=value` pairs, fills in from the environment, and asks for TLS unless told otherwise. */
function connectionString(text: string, env: NodeJS.ProcessEnv): string {
  const url = /^postgres(ql)?:\/\//.test(text) ? new URL(text) : undefined;
  const { hostname: host, port, username: user, password, pathname = "" } = url ?? {};
  const pairs = [
    ["sslmode", "require"],
    ...Object.entries(VARIABLES).map(([name, variable]) => [name, env[variable]]),
    ...Object.entries({ host, port, user, password, dbname: pathname.slice(1) }).map(([name, value]) => [
      name,
      decodeURIComponent(value ?? ""),
    ]),
    ...(url?.searchParams ?? split(text).map((pair) => pair.split(/=(.*)/s))),
  ];
  const { dbname = "", ...settings } = Object.fromEntries(pairs.filter(([, value]) => value));
  return `postgres:///${encodeURIComponent(dbname)}?${new URLSearchParams({ ...settings, uselibpqcompat: "true" })}`;
}

export function pgService(access: Access): Service {
  const setting = settingOf(access);
  const table = [
    setting("schema_name", "PG_SCHEMA_NAME") || "terraform_remote_state",
    setting("table_name", "PG_TABLE_NAME") || "states",
  ]
    .map(pg.escapeIdentifier)
    .join(".");

  async function firstRow<Row extends object>(query: string, workspace: string): Promise<Row | undefined> {
    const client = new pg.Client({
      connectionString: connectionString(setting("conn_str", "PG_CONN_STR"), access.env),
      connectionTimeoutMillis: 10_000,
      query_timeout: 60_000,
    });
    // A connection that drops also fails the query, which is where it is reported.
    await client.on("error", () => {}).connect();
    return (await client.query<Row>(query, [workspace]).finally(() => client.end())).rows[0];
  }

  return {
    async stored(workspace) {
      const row = await firstRow<{ data: string }>(`SELECT data FROM ${table} WHERE name = $1`, workspace);
      return row && { bytes: Buffer.from(row.data) };
    },

    /** The backend keeps no note with its lock, so the database's view of the connection is all there is. */
    async peek(workspace) {
      const row = await firstRow<{ pid: number; who: string | null; since: Date | null }>(
        `SELECT l.pid, a.usename || coalesce('@' || host(a.client_addr), '') AS who, a.backend_start AS since
         FROM pg_locks l JOIN ${table} s ON l.objid::bigint = s.id LEFT JOIN pg_stat_activity a ON a.pid = l.pid
         WHERE s.name = $1 AND l.locktype = 'advisory' AND l.granted AND l.classid = 0 AND l.objsubid = 1
           AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
        workspace,
      );
      return row && { id: String(row.pid), who: row.who ?? undefined, created: row.since?.toISOString() };
    },
  };
}
