import { type ReactNode, useState } from "react";
import type { BulkMove } from "../../shared/api/requests.ts";
import type { StateId } from "../../shared/changes/change.ts";
import { fail } from "../../shared/failure.ts";
import { formatResource } from "../../shared/state/address.ts";
import type { ModuleTarget, Target } from "../../shared/state/target.ts";
import { plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { StateField } from "../panes/state-field.tsx";
import { SelectField, TextField } from "../ui/controls.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Brief } from "../ui/long-text.tsx";

interface BulkProps {
  title: string;
  request: BulkMove | null;
  /** Shown in place of the preview while there is no request. */
  whenIdle?: string;
  children: ReactNode;
}

function BulkDialog({ title, request, whenIdle, children }: BulkProps) {
  const { value: preview, failure, pending } = useQuery("previewBulk", request, undefined, { oneAtATime: true });
  const obstacles = preview?.obstacles ?? [];
  async function submit(): Promise<void> {
    const [first] = request ? (await engine.stageBulk(request)).obstacles : [];
    if (first) fail("refused", first.message);
  }
  const hint =
    preview &&
    `${plural(preview.count, "move")}${obstacles.length > 0 ? `, ${plural(obstacles.length, "clash", "clashes")}` : ""}`;
  return (
    <FormDialog
      title={title}
      action="Stage moves"
      hint={hint}
      disabled={!pending && (!preview || obstacles.length > 0)}
      onAbandon={() => engine.cancelStaging()}
      onSubmit={submit}
    >
      {children}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keys scroll it */}
      <ul tabIndex={0} className="pairs mono scroll" style={{ height: 220 }} aria-label="Preview">
        {(failure || !request) && <li className="dim">{failure?.message ?? whenIdle}</li>}
        {obstacles.slice(0, 200).map(({ id, address, message }) => (
          <li key={id} className="bad">{`${address}: ${message}`}</li>
        ))}
        {preview?.pairs.map(([from, to]) => (
          <li key={from}>
            <span className="dim">
              <Brief text={from} /> →
            </span>{" "}
            <Brief text={to} />
          </li>
        ))}
      </ul>
      {preview?.notices.slice(0, 3).map((notice) => (
        <p key={notice} className="warn prose">
          {notice}
        </p>
      ))}
    </FormDialog>
  );
}

export function PatternDialog({ state }: { state: StateId }) {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const [toState, setToState] = useState(state);
  return (
    <BulkDialog
      title="Move by pattern"
      whenIdle="Each move shows here as you type."
      request={from && to ? { kind: "pattern", state, toState, from, to } : null}
    >
      <TextField
        label="From (each * matches anything)"
        placeholder="aws_instance.web_*"
        value={from}
        onChange={setFrom}
        autoFocus
      />
      <TextField
        label="To ($1 is what the first * matched)"
        placeholder="module.web.aws_instance.$1"
        value={to}
        onChange={setTo}
      />
      <StateField label="In state" value={toState} onChange={setToState} />
    </BulkDialog>
  );
}

export function RekeyDialog({ state, target }: { state: StateId; target: Exclude<Target, ModuleTarget> }) {
  const { value: attributes = [], failure, pending } = useQuery("keyAttributes", { state, target });
  const [chosen, setChosen] = useState<string>();
  const attribute = chosen ?? attributes[0];
  return (
    <BulkDialog
      title={`count to for_each: ${formatResource(target)}`}
      whenIdle={pending ? undefined : (failure?.message ?? "These instances share no attribute that could be a key.")}
      request={attribute ? { kind: "rekey", state, target, attribute } : null}
    >
      <SelectField
        label="Key each instance by"
        autoFocus
        value={attribute ?? ""}
        options={attributes.map((path) => [path, path])}
        onChange={setChosen}
      />
    </BulkDialog>
  );
}
