// What the tests of interrupted writes share.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Api } from "../../shared/api.ts";
import { startEngine, type TestEngine } from "./engine.ts";
import { scratch } from "./scratch.ts";
import { at } from "./states.ts";

export const DIRECTIONS = ["finish", "roll-back"] as const;

export type Move = [from: string, address: string, to: string, newAddress?: string];

/** States are named by their labels. */
export async function stageMoves(api: Api, moves: readonly Move[]): Promise<void> {
  const states = Object.values((await api.overview()).states);
  const idOf = (name: string): string => states.find(({ label }) => label === name)?.id ?? name;
  for (const [from, address, to, newAddress = address] of moves) {
    const [state, toState] = [idOf(from), idOf(to)];
    await Promise.all([api.load({ state }), api.load({ state: toState })]);
    await api.stagePairs({ pairs: [{ state, toState, target: at(address), address: newAddress }] });
  }
}

/** Returns the review's notices. */
export async function settle(api: Api, kind: (typeof DIRECTIONS)[number]): Promise<string[]> {
  const { interrupted } = await api.overview();
  if (!interrupted) throw new Error("No interrupted Apply is on offer.");
  const { id, notices } = await api.review({ kind, journal: interrupted.journal });
  await api.apply({ review: id });
  return notices;
}

/** Closes its projects afterwards, or hundreds of engines would go on watching one folder. */
export async function afterRestart<T>(home: string, work: (engine: TestEngine) => Promise<T>): Promise<T> {
  const engine = await startEngine([], home);
  const result = await work(engine);
  for (const { path } of (await engine.api.overview()).projects) await engine.api.closeProject({ path });
  return result;
}

/** Returns a way back to what the folder holds now, so that one crash can be followed by several futures. */
export function checkpoint(folder: string): () => void {
  const copy = join(scratch(), "copy");
  cpSync(folder, copy, { recursive: true });
  return () => {
    rmSync(folder, { recursive: true });
    cpSync(copy, folder, { recursive: true });
  };
}

/** As a colleague's run leaves a state: one resource more, and the named objects updated. */
export function afterColleague(text: string, updated: readonly string[] = []): string {
  const state = JSON.parse(text);
  for (const { instances } of state.resources)
    for (const { attributes } of instances)
      if (updated.includes(attributes.id)) attributes.size = `big ${attributes.id}`;
  const theirs = {
    mode: "managed",
    type: "t",
    name: "theirs",
    provider: 'provider["registry.terraform.io/hashicorp/null"]',
    instances: [{ schema_version: 0, attributes: { id: "theirs" }, sensitive_attributes: [] }],
  };
  return JSON.stringify({ ...state, serial: state.serial + 1, resources: [...state.resources, theirs] }, null, 2);
}
