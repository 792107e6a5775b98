// The open roots: finding one, and trusting it enough to run its CLI.

import type { CliKind } from "../../../shared/api/overview.ts";
import { fail } from "../../../shared/failure.ts";
import { isInside } from "../files.ts";
import { readCode } from "../project/code.ts";
import type { Root } from "../project/root.ts";
import type { Cli } from "../terraform/cli.ts";
import { cliForRoot } from "../terraform/find-cli.ts";
import { versionOf } from "../terraform/version.ts";
import type { Project, RootEntry, Session } from "./session.ts";

export const isTrusted = ({ settings }: Session, path: string): boolean =>
  settings.trusted.some((folder) => isInside(path, folder));

export function expectTrusted(session: Session, { path }: Root): void {
  if (!isTrusted(session, path))
    fail(
      "untrusted",
      "This runs Terraform in this folder, whose configuration can start programs and send your credentials anywhere.",
    );
}

/** The only way to a CLI that will run in the user's folder. */
export const cliOf =
  (session: Session, entry: RootEntry, root: Root) =>
  async (otherwise?: CliKind): Promise<Cli> => {
    expectTrusted(session, root);
    const cli = await cliForRoot(root, otherwise);
    entry.cli = (await versionOf(cli, root.path)).name;
    return cli;
  };

/** The old value is kept while the code is the same, and with it all that was worked out from it. */
export async function refreshCode(session: Session, entry: RootEntry): Promise<void> {
  const code = await readCode(entry.setup).catch(() => undefined);
  const signature = JSON.stringify(code && [[...code.resources], code.unjudged, [...code.providers]]);
  if (entry.code && entry.code.signature === signature) return;
  entry.code = { value: code, signature };
  session.changed();
}

export function findEntry({ projects }: Session, key: string | undefined): { project: Project; entry: RootEntry } {
  for (const project of projects.values()) {
    const entry = project.roots.find(({ setup }) => setup.key === key);
    if (entry) return { project, entry };
  }
  fail("not-found", "That root is no longer open.");
}

export function findRoot(
  session: Session,
  key: string | undefined,
): { project: Project; entry: RootEntry; root: Root } {
  const { project, entry } = findEntry(session, key);
  return {
    project,
    entry,
    root: entry.root ?? fail("unreadable", entry.failure?.message ?? "That root cannot be read."),
  };
}
