import { Copy, Ellipsis, MousePointerClick } from "lucide-react";
import { useMemo, useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { outermost } from "../../shared/changes/destination.ts";
import { describeTargets, type Target, targetId } from "../../shared/state/target.ts";
import { actionsFor, runCommand } from "../commands/actions.tsx";
import { CommandButton } from "../commands/command-button.tsx";
import { Json } from "../editor/lazy.tsx";
import { useStateView } from "../engine/store.ts";
import { useQuery } from "../engine/use-query.ts";
import { Life } from "../history/life.tsx";
import { usePanes } from "../panes/store.ts";
import { MarkPill } from "../tree/mark-pill.tsx";
import { CodeFiles } from "../ui/code-files.tsx";
import { Banner, Button, Empty, IconButton } from "../ui/controls.tsx";
import { Brief } from "../ui/long-text.tsx";
import { showMenu } from "../ui/menu.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Values } from "../values/values.tsx";
import { Relations } from "./relations.tsx";

type Tab = "attributes" | "json" | "dependencies" | "code" | "history";

interface Inspected {
  state: StateView;
  target: Target;
}

function JsonTab({ state, target }: Inspected) {
  const here = `${state.revision} ${targetId(target)}`;
  const [revealedAt, setRevealedAt] = useState<string>();
  if (revealedAt && revealedAt !== here) setRevealedAt(undefined);
  const isRevealed = revealedAt === here;
  const { value } = useQuery(
    "json",
    { state: state.id, target, form: isRevealed ? "revealed" : "masked" },
    state.revision,
  );
  return (
    <>
      <div className="line" style={{ padding: "10px 14px 2px" }}>
        <Button onClick={() => runCommand("editJson")}>Edit…</Button>
        <Button onClick={() => setRevealedAt(isRevealed ? undefined : here)}>
          {isRevealed ? "Hide secrets" : "Reveal secrets"}
        </Button>
      </div>
      {value && <Json label="Instance JSON" text={value.text} />}
    </>
  );
}

const BulkActions = ({ text }: { text: string }) => (
  <Empty text={text}>
    <Button onClick={() => runCommand("moveTo")}>Move to…</Button>
    <Button onClick={() => runCommand("forget")}>Forget</Button>
  </Empty>
);

function Details({ state, target: asked, tab, onTab }: Inspected & { tab: Tab; onTab(tab: Tab): void }) {
  const { value, request, failure } = useQuery("inspect", { state: state.id, target: asked }, state.revision);
  if (!value || !request) return <Empty text={failure?.message} />;
  const subject = { state, target: request.target };
  const dependencies = value.dependencies > 0 ? `Dependencies ${value.dependencies}` : "Dependencies";
  const code = value.code && { code: "Code" };
  const tabs = value.isObject
    ? { attributes: "Attributes", json: "JSON", dependencies, ...code, history: "History" }
    : { ...code, dependencies };
  const canImport = value.isAbsent && request.target.scope !== "module" && request.target.mode === "managed";
  const shown = tab in tabs ? tab : (Object.keys(tabs)[0] as Tab);
  return (
    <>
      <header className="heading line">
        <div className="fill">
          <h2 className="mono prose" style={{ fontWeight: 500, lineHeight: "20px" }}>
            <Brief text={value.address} />
          </h2>
          <p className="line dim">
            <span className="clip" title={value.facts.join(" · ")}>
              {value.facts.join(" · ")}
            </span>
            {value.mark && <MarkPill mark={value.mark} here={state.id} />}
          </p>
        </div>
        <IconButton icon={Copy} label="Copy address" onClick={() => runCommand("copyAddress")} />
        <IconButton
          icon={Ellipsis}
          label="Resource actions"
          onClick={(event) => showMenu(event, actionsFor("Resource"))}
        />
      </header>
      {canImport && (
        <Banner tone="plain" text="If it exists already, import it.">
          <CommandButton command="importObject" />
        </Banner>
      )}
      {subject.target.scope === "module" ? (
        <BulkActions text="A module moves with everything inside it." />
      ) : (
        <Tabs<Tab> label="Inspector" tabs={tabs} selected={shown} onSelect={onTab}>
          {shown === "attributes" && (
            <Values
              request={{ state: state.id, of: subject.target }}
              revision={state.revision}
              whenEmpty="This instance has no attributes."
            />
          )}
          {shown === "json" && <JsonTab {...subject} />}
          {shown === "dependencies" && <Relations {...subject} />}
          {shown === "code" && value.code && (
            <CodeFiles files={[{ name: `${value.code.file}:${value.code.line}`, text: value.code.text }]} />
          )}
          {shown === "history" && <Life {...subject} />}
        </Tabs>
      )}
    </>
  );
}

export function Inspector() {
  const state = useStateView(usePanes(({ panes, active }) => panes[active]?.state));
  const selection = usePanes(({ panes, active }) => panes[active]?.selection);
  const targets = useMemo(() => outermost([...(selection?.values() ?? [])]), [selection]);
  const [tab, setTab] = useState<Tab>("attributes");
  const [target] = targets;
  return (
    <aside className="pane stack" aria-label="Inspector">
      {!state || !target ? (
        <Empty icon={MousePointerClick} text="Select a resource to see its attributes and dependencies." />
      ) : selection && selection.size > 1 ? (
        <BulkActions
          text={`${describeTargets(targets)} selected. Drag the selection to another pane, a module or a workspace.`}
        />
      ) : (
        <Details key={state.id} state={state} target={target} tab={tab} onTab={setTab} />
      )}
    </aside>
  );
}
