import { realpathSync } from "node:fs";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isInside, listFolder, realPath } from "../files.ts";
import { sampleFiles } from "./project.ts";

/** Natively, as a project's path is resolved: only that settles a name's case and short form. */
export const isSample = (home: string, project: string): boolean =>
  isInside(project, join(realpathSync.native(home), "samples"));

/** A fresh scratch copy. Earlier copies are cleared away unless they are open. */
export async function createSample(home: string, openProjects: readonly string[]): Promise<string> {
  const samples = await realPath(join(home, "samples"));
  for (const name of await listFolder(samples)) {
    if (!openProjects.some((path) => isInside(path, join(samples, name))))
      await rm(join(samples, name), { recursive: true });
  }
  await mkdir(samples, { recursive: true, mode: 0o700 });
  const project = join(await mkdtemp(join(samples, "copy-")), "sample-infra");
  for (const [name, text] of Object.entries(sampleFiles())) {
    await mkdir(dirname(join(project, name)), { recursive: true });
    await writeFile(join(project, name), text);
  }
  return project;
}
