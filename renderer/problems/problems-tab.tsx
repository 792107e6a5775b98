import { CircleCheck } from "lucide-react";
import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import type { ProblemView } from "../../shared/api/problems.ts";
import { fail } from "../../shared/failure.ts";
import { plural } from "../../shared/words.ts";
import { openPaths } from "../app/open.ts";
import { openComparison } from "../compare/store.ts";
import { EditDialog } from "../editor/edit-dialog.tsx";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { reveal } from "../panes/store.ts";
import { Button, Empty, Loading, Pill } from "../ui/controls.tsx";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { reporting } from "../ui/toasts.tsx";
import "./problems.css";

async function editText({ id: state, label }: StateView): Promise<void> {
  const { text, line, basis } = await engine.revealText({ state });
  showDialog(
    <EditDialog
      title={`Edit the text of ${label}`}
      action="Stage repair"
      hint="Secrets are not masked here."
      text={text}
      line={line}
      onSubmit={(edited) => engine.stageText({ state, text: edited, basis })}
    />,
  );
}

function carryOut(
  state: StateView,
  { title }: ProblemView,
  { kind, label, local, path }: ProblemView["repairs"][number],
): Promise<unknown> {
  if (local) return openComparison(state.id, local);
  if (path) return openPaths([path]);
  return kind === "edit-text" ? editText(state) : engine.repair({ state: state.id, title, label });
}

function OutputDialog({ state }: { state: StateView }) {
  const [text, setText] = useState("");
  const explain = async (): Promise<unknown> =>
    (await engine.explainOutput({ state: state.id, text })) ||
    fail("not-found", "That is not an error about this state that Statecraft knows.");
  return (
    <FormDialog
      title="Explain an error"
      action="Explain"
      hint="It is not stored or sent anywhere."
      disabled={!text.trim()}
      onSubmit={explain}
    >
      <label className="field">
        <span>What Terraform or OpenTofu printed</span>
        <textarea
          className="input mono"
          rows={10}
          value={text}
          onChange={({ target }) => setText(target.value)}
          // biome-ignore lint/a11y/noAutofocus: the dialog exists to be pasted into
          autoFocus
        />
      </label>
    </FormDialog>
  );
}

const TONES = { error: "bad", warning: "warn", note: "plain" } as const;

export function ProblemsTab({ index, state }: { index: number; state: StateView }) {
  const { value, failure, pending } = useQuery(
    "problems",
    { state: state.id },
    JSON.stringify([state.revision, state.problems]),
  );
  const explain = (
    <Button onClick={() => showDialog(<OutputDialog state={state} />)}>Explain an error from Terraform…</Button>
  );
  if (!value) return failure ? <Empty text={failure.message} /> : <Loading text="Examining" />;
  if (value.total === 0)
    return (
      <Empty
        icon={CircleCheck}
        title={state.staged ? "No problems, once the staged changes are applied" : "No problems found"}
      >
        {explain}
      </Empty>
    );
  return (
    <ul className="fill scroll" aria-label="Problems" aria-busy={pending}>
      {value.problems.map((problem) => {
        const { severity, title, detail, unrecoverable, command, target, repairs } = problem;
        return (
          <li key={JSON.stringify([title, target])} className="problem">
            <div className="line" style={{ flexWrap: "nowrap", alignItems: "start" }}>
              <h3 className="fill prose">{title}</h3>
              <Pill tone={TONES[severity]}>{severity}</Pill>
            </div>
            <p className="dim prose">{detail}</p>
            {unrecoverable && <p className="warn prose">{unrecoverable}</p>}
            {command && <pre className="code mono">{command}</pre>}
            <div className="line">
              {repairs.map((repair) => (
                <Button key={repair.label} onClick={() => reporting(() => carryOut(state, problem, repair))}>
                  {repair.label}
                </Button>
              ))}
              {target && (
                <button type="button" className="link" onClick={() => reporting(() => reveal(index, target))}>
                  Show it
                </button>
              )}
            </div>
          </li>
        );
      })}
      <li className="problem">
        <div className="line">
          {explain}
          {value.total > value.problems.length && (
            <span className="dim">
              {plural(value.total - value.problems.length, "more problem")} will follow these.
            </span>
          )}
        </div>
      </li>
    </ul>
  );
}
