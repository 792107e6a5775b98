// All of one state's problems: of its file, of its content, and of what lies beside it.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { damageProblem } from "../../../shared/doctor/damage/problem.ts";
import { examineDocument } from "../../../shared/doctor/examine.ts";
import { type Backup, type Problem, type Surroundings, staging } from "../../../shared/doctor/problem.ts";
import type { Failure } from "../../../shared/failure.ts";
import { decode } from "../../../shared/json/text.ts";
import { CURRENT_FORMAT, isEmpty, type StateDocument } from "../../../shared/state/document.ts";
import { utf8Of } from "../../../shared/state/read.ts";
import type { Code } from "../../../shared/view/code.ts";
import { describeLock } from "../../../shared/words.ts";
import type { OpenState } from "../apply/proposal.ts";
import type { Vault } from "../data/vault.ts";
import { timelineOf } from "../history/timeline.ts";
import { readVersion } from "../history/versions.ts";
import { giveWay, withPauses } from "../pausing.ts";
import type { FoundSide } from "../project/root.ts";
import { lockInfoPath, readHolder } from "../stores/file-lock.ts";
import { isLeftByMigration } from "./root-beside.ts";

const BACKUPS_READ = 4;
/** Finding out for certain would mean taking the lock, and looking never does. */
const STALE_AFTER_MS = 60 * 60 * 1000;

export interface Examination {
  state: OpenState;
  /** With any repairs so far in place. */
  document: StateDocument;
  sides: readonly FoundSide[];
  code?: Code;
}

async function readBackups(vault: Vault, { store }: OpenState): Promise<Backup[]> {
  const backups: Backup[] = [];
  for (const { version, source } of await timelineOf(vault, store, 0).then(
    ({ entries }) => entries,
    () => [],
  )) {
    const document = (await readVersion(vault, version).catch(() => undefined))?.document;
    if (document?.format === CURRENT_FORMAT)
      backups.push({
        name: version.kind === "file" ? source : `serial ${document.serial} of the history`,
        document,
        isOfARun: version.kind === "file" && version.path === `${store.location}.backup`,
      });
    if (backups.length === BACKUPS_READ) break;
  }
  return backups.sort((a, b) => b.document.serial - a.document.serial);
}

/** Backups are as large as the state, so they are read only where a repair could draw on them. */
export async function surroundingsOf(
  vault: Vault,
  { state, document, code }: Examination,
  isSuspect = false,
): Promise<Surroundings> {
  const isSmall = state.reading.bytes.length < 1 << 20;
  const needsBackups =
    isSuspect ||
    document.damage !== undefined ||
    isEmpty(document) ||
    (isSmall && document.resources.some(({ type }) => type === "terraform_data"));
  if (await isLeftByMigration(vault, state)) return { code, backups: [] };
  const isAbsent = state.store.remote || !existsSync(state.store.location);
  return { code, isAbsent, cli: state.site?.root.uses, backups: needsBackups ? await readBackups(vault, state) : [] };
}

function backendRecord({ store, reading }: OpenState, detail: string): Problem {
  const { type, config } = JSON.parse(decode(utf8Of(reading.bytes)).trimStart()).backend ?? {};
  const path =
    type === "local" && typeof config?.path === "string" ? resolve(dirname(store.location), config.path) : undefined;
  const repairs = path && existsSync(path) ? [{ kind: "open", label: `Open ${config.path}`, path } as const] : [];
  const where = path ? `The real one should be ${path}.` : `The real one is in that ${type} backend.`;
  return {
    kind: "backend-record",
    severity: "error",
    title: "This is not the state",
    detail: `${detail.replace(/ Open .*/, "")} Terraform reads it as empty, and would create everything anew. ${where}`,
    repairs,
  };
}

async function* fileProblems({ state, document, sides }: Examination): AsyncGenerator<Problem> {
  const { store, reading } = state;
  const encoding = getBOMEncoding(reading.bytes);
  if (encoding && document === reading.document && !document.damage && !document.notAState) {
    const title = encoding === "utf-8" ? "The file starts with a byte order mark" : "The file is saved as UTF-16";
    const detail =
      "Terraform refuses it, with a syntax error or a complaint about the lock. PowerShell's > and some editors save files so.";
    yield {
      kind: "encoding",
      severity: "error",
      title,
      detail,
      // An old format is never written, so that is left to an editor.
      repairs:
        document.format < CURRENT_FORMAT ? [] : [staging("Save it as plain UTF-8", () => [{ kind: "mend" }], true)],
    };
  }
  if (document.notAState) yield backendRecord(state, document.notAState);
  else if (reading.unwritable)
    yield {
      kind: "lossy-pull",
      severity: "error",
      title: "The CLI does not read all of this state",
      detail: reading.unwritable,
      repairs: [],
    };

  for (const { name, path } of sides) {
    const detail = name.startsWith(".terraform")
      ? "Terraform keeps only its backend record there, and refuses to run. It may be newer than the state."
      : "Terraform ignores it, and would create anew whatever only it tracks.";
    yield {
      kind: "stray-state",
      severity: "warning",
      title: `${name} has not been merged`,
      detail,
      repairs: [{ kind: "compare", label: "Compare…", local: { kind: "file", path }, automatic: true }],
    };
  }
  const holder =
    !store.remote && existsSync(lockInfoPath(store.location)) ? await readHolder(store.location) : undefined;
  if (holder && !(Date.now() - Date.parse(holder.created ?? "") < STALE_AFTER_MS)) {
    const detail = `${describeLock(holder)} If that process has ended, the record blocks nothing here, and only misleads.`;
    yield {
      kind: "stale-lock",
      severity: "warning",
      title: "A lock record has been left behind",
      detail,
      repairs: [{ kind: "unlock", label: "Remove it, if nothing holds the lock", automatic: true }],
    };
  }
}

export async function examineState(
  vault: Vault,
  examination: Examination,
  isWanted?: () => boolean,
): Promise<Problem[]> {
  const { state, document } = examination;
  const surroundings = await surroundingsOf(vault, examination);
  const problems: Problem[] = [];
  for await (const problem of fileProblems(examination)) problems.push(problem);
  // Nothing inside can be repaired until the file is.
  if (document.damage && state.reading.recovery)
    return [damageProblem(state.store.id, state.reading.recovery, surroundings), ...problems];
  for await (const problem of withPauses(examineDocument(document, surroundings), isWanted, giveWay))
    problems.push(problem);
  return problems;
}

export function unreadableProblem({ message }: Failure): Problem {
  return message.includes("encrypted by OpenTofu")
    ? {
        kind: "encrypted",
        severity: "note",
        title: "This state is encrypted",
        detail:
          "It is not damaged, and is never repaired. Only tofu, with its key, can read it; Terraform complains of a missing version.",
        repairs: [],
      }
    : { kind: "unreadable", severity: "error", title: "This state cannot be read", detail: message, repairs: [] };
}
