import {
  type Dirent,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";

export type Files = Record<string, string | Uint8Array>;

const made: string[] = [];

export function writeFiles(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function scratch(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "statecraft-test-")));
  made.push(folder);
  return writeFiles(folder, files);
}

export function removeScratch(): void {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

export const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

/** Node's recursive listing follows links, and a mirror's lead all over the disk. */
const entriesUnder = (folder: string): Dirent[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? entriesUnder(join(folder, entry.name)) : entry,
  );

/** Every file under a folder, with its content. */
export function contentsOf(folder: string): Record<string, string> {
  const files = entriesUnder(folder).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [
      relative(folder, join(parentPath, name)),
      readFileSync(join(parentPath, name), "latin1"),
    ]),
  );
}

/** The timestamped backups beside a state, oldest first. */
export const backupsIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => /\.\d+\.backup$/.test(name))
    .sort()
    .map((name) => join(folder, name));
