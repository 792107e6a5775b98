import { CircleSlash, FileWarning, Lock, type LucideIcon, ShieldQuestion, Terminal, Unplug } from "lucide-react";
import type { StateView } from "../../shared/api/overview.ts";
import type { Failure, FailureCode } from "../../shared/failure.ts";
import { engine } from "../engine/connection.ts";
import { openLock } from "../locks/lock-dialog.tsx";
import { Remedy } from "../roots/remedy.tsx";
import { Button, Empty, failureText } from "../ui/controls.tsx";

const HEADINGS: Partial<Record<FailureCode, [LucideIcon, string]>> = {
  untrusted: [ShieldQuestion, "Do you trust this folder?"],
  "cli-unclear": [Terminal, "Which CLI does this root use?"],
  "init-required": [Terminal, "Not initialised"],
};

const PASSING: typeof HEADINGS = {
  unreachable: [Unplug, "The backend does not answer"],
  cancelled: [CircleSlash, "Not read"],
  locked: [Lock, "Locked"],
};

/** Why a state could not be read, with the action that mends it. */
export function StateFailure({ state, failure }: { state: StateView; failure: Failure }) {
  const [icon, title] = HEADINGS[failure.code] ?? PASSING[failure.code] ?? [FileWarning, "This state cannot be read"];
  // The remedies that have a heading of their own make the engine read it again by themselves.
  const retry = HEADINGS[failure.code] ? undefined : () => engine.load({ state: state.id, again: true });
  const [sentence, ...quoted] = failureText(failure).split("\n");
  return (
    <Empty
      icon={icon}
      title={title}
      text={failure.code === "untrusted" ? `${sentence}\n\n${state.project}` : sentence}
      quote={quoted.join("\n")}
    >
      {failure.code === "locked" && <Button onClick={() => openLock(state)}>Show the lock…</Button>}
      <Remedy failure={failure} place={state} retry={retry} />
    </Empty>
  );
}
