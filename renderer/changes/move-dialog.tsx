import { type FocusEvent, useMemo, useState } from "react";
import type { MoveObstacle } from "../../shared/api/browse.ts";
import type { MoveRequest } from "../../shared/api/requests.ts";
import { outermost } from "../../shared/changes/destination.ts";
import { fail } from "../../shared/failure.ts";
import { describeTargets, formatTarget, targetId } from "../../shared/state/target.ts";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { StateField } from "../panes/state-field.tsx";
import { Button, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Brief } from "../ui/long-text.tsx";
import { stageMove } from "./stage-move.ts";
import { moduleTyped, nameSpan } from "./typed-address.ts";

const suggested = (obstacles: readonly MoveObstacle[]): Record<string, string> =>
  Object.fromEntries(obstacles.flatMap(({ id, suggestion }) => (suggestion ? [[id, suggestion]] : [])));

/** As a file manager selects a name without its extension. */
function selectName({ target }: FocusEvent<HTMLInputElement>): void {
  const span = nameSpan(target.value);
  if (span) target.setSelectionRange(...span);
}

/** A module's address, typed for a resource, means into that module. */
function asMeant(request: MoveRequest): MoveRequest {
  const [only, another] = request.targets;
  if (!only || another || only.scope === "module") return request;
  const module = moduleTyped(formatTarget(only), request.addresses?.[targetId(only)]?.trim() ?? "");
  return module ? { ...request, module, addresses: {} } : request;
}

const MOST_FIELDS = 50;

interface Props {
  request: MoveRequest;
  /** From a drop that met occupied addresses. */
  clashes?: MoveObstacle[];
  isRename?: boolean;
}

export function MoveDialog({ request: initial, clashes = [], isRename }: Props) {
  const [only] = initial.targets.length === 1 ? initial.targets : [];
  const [request, setRequest] = useState<MoveRequest>({
    ...initial,
    addresses: { ...(only && { [targetId(only)]: formatTarget(only) }), ...suggested(clashes) },
  });
  const { value: preview, failure } = useQuery("previewMove", asMeant(request));
  const addresses = request.addresses ?? {};
  const setAddresses = (more: Record<string, string>): void =>
    setRequest({ ...request, addresses: { ...addresses, ...more } });
  const subject = useMemo(() => describeTargets(outermost(initial.targets)), [initial]);
  const asksWhere = !isRename && clashes.length === 0;
  const [obstacle, ...others] = preview?.obstacles ?? [];
  const isUntouched = only && request.toState === request.state && addresses[targetId(only)] === formatTarget(only);

  async function submit(): Promise<void> {
    const [first] = (await stageMove(asMeant(request))).obstacles;
    if (first) fail("refused", first.message);
  }

  return (
    <FormDialog
      title={`${isRename ? "Rename" : "Move"} ${subject}`}
      action={isRename ? "Stage rename" : "Stage move"}
      hint="Nothing is written until you apply."
      onAbandon={() => engine.cancelStaging()}
      onSubmit={submit}
    >
      {clashes[0] && (
        <p className="warn prose">
          {clashes.length === 1 ? clashes[0].message : `${clashes.length} addresses are taken.`} Choose another name.
        </p>
      )}
      {!isRename && (
        <StateField
          label="To state"
          autoFocus={asksWhere}
          value={request.toState}
          onChange={(toState) => setRequest({ ...request, toState })}
        />
      )}
      {!only && (
        <TextField
          label="Into module (leave empty to keep the addresses, or type . for the root module)"
          placeholder="module.name"
          value={request.module === "" ? "." : (request.module ?? "")}
          onChange={(text) =>
            setRequest({ ...request, module: text.trim() === "." ? "" : text.trim() || undefined, addresses: {} })
          }
        />
      )}
      {Object.entries(addresses)
        .slice(0, MOST_FIELDS)
        .map(([id, address], at) => (
          <TextField
            key={id}
            label={only ? "New address" : `New address of ${id.slice(id.indexOf(" ") + 1)}`}
            value={address}
            autoFocus={at === 0 && !asksWhere}
            onFocus={selectName}
            onChange={(text) => setAddresses({ [id]: text })}
          />
        ))}
      <div className="line" style={{ minHeight: 29 }} role="status">
        <p className={`fill prose ${obstacle || (failure && !isUntouched) ? "bad" : "dim"}`}>
          {isUntouched ? (
            "Type a new name or address. To put it in a module, module.NAME is enough."
          ) : (
            <Brief text={failure?.message ?? obstacle?.message ?? preview?.label ?? ""} />
          )}
          {others.length > 0 && ` ${plural(others.length, "other")} cannot move either.`}
        </p>
        {obstacle?.suggestion && (
          <Button onClick={() => setAddresses(suggested(preview?.obstacles ?? []))}>
            {others.length > 0 ? "Use free names" : "Use a free name"}
          </Button>
        )}
      </div>
      {preview?.notices.map((notice) => (
        <p key={notice} className="warn prose">
          {notice}
        </p>
      ))}
    </FormDialog>
  );
}
