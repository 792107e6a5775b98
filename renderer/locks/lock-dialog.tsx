import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { type Failure, type LockHolder, toFailure } from "../../shared/failure.ts";
import { operationName } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { Ago } from "../ui/ago.tsx";
import { Banner, Button, failureText, Quote, Spinner } from "../ui/controls.tsx";
import { copy } from "../ui/copy.ts";
import { closeDialog, Dialog, showDetour } from "../ui/dialog.tsx";
import { TypedConfirmation } from "../ui/typed-confirmation.tsx";
import "./lock.css";

const WORD = "unlock";

function Holder({ holder: { who, operation, created, id } }: { holder: LockHolder }) {
  const since = Date.parse(created ?? "");
  const untold = <span className="dim">The backend does not tell</span>;
  return (
    <dl className="lock-facts">
      <dt>Held by</dt>
      <dd>{who ?? untold}</dd>
      <dt>For</dt>
      <dd>{operation ? operationName(operation) : untold}</dd>
      <dt>Taken</dt>
      <dd>
        {Number.isNaN(since) ? (
          untold
        ) : (
          <>
            <Ago time={since} /> <span className="dim">({new Date(since).toLocaleString()})</span>
          </>
        )}
      </dd>
      <dt>Lock ID</dt>
      <dd className={id && "mono"}>{id ?? untold}</dd>
    </dl>
  );
}

function LockDialog({ state }: { state: StateView }) {
  const { value, failure: unknown, pending, again } = useQuery("lock", { state: state.id });
  const [typed, setTyped] = useState("");
  const [outcome, setOutcome] = useState<string | Failure>();
  const [isBusy, setBusy] = useState(false);
  const { holder, advice } = (!pending && value) || {};
  const [sentence, command] = advice?.split("\n") ?? [];
  const canForce = holder && !advice;

  async function force(): Promise<void> {
    if (!holder || typed !== WORD || isBusy) return;
    setBusy(true);
    setOutcome(await engine.forceUnlock({ state: state.id, holder }).catch(toFailure));
    setBusy(false);
    setTyped("");
    again();
  }

  return (
    <Dialog title={`The lock on ${state.label}`} holdsWork={isBusy}>
      <form
        className="stack fill"
        onSubmit={(event) => {
          event.preventDefault();
          void force();
        }}
      >
        <div className="modal-body scroll">
          {pending && (
            <p className="line dim" role="status">
              <Spinner /> Asking the backend
            </p>
          )}
          {holder && <Holder holder={holder} />}
          {value && !pending && !holder && (
            <p role="status">{typeof outcome === "string" ? outcome : "Nobody holds it."}</p>
          )}
          {sentence && <p className="prose">{sentence}</p>}
          {command && <Quote text={command} />}
          {canForce && (
            <p className="warn">
              Force it only if that run is dead. If it is still going, two runs can write at once and one's work is
              lost.
            </p>
          )}
        </div>
        {unknown && !pending && <Banner tone="bad" text={failureText(unknown)} />}
        {typeof outcome === "object" && <Banner tone="bad" text={failureText(outcome)} />}
        {typeof outcome === "string" && holder && <Banner text={outcome} />}
        <div className="bottom-bar line">
          {canForce && <TypedConfirmation word={WORD} value={typed} onChange={setTyped} autoFocus />}
          {command && <Button onClick={() => copy(command, "the command")}>Copy the command</Button>}
          <span className="fill" />
          {isBusy && <Spinner />}
          <Button disabled={isBusy} onClick={closeDialog}>
            Close
          </Button>
          {canForce && (
            <Button look="danger" type="submit" disabled={typed !== WORD || isBusy}>
              Force-unlock
            </Button>
          )}
        </div>
      </form>
    </Dialog>
  );
}

export const openLock = (state: StateView): void => showDetour(<LockDialog state={state} />);
