import { CircleStop, Columns2, Ellipsis, RefreshCw, X } from "lucide-react";
import { useEffect } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import { plural } from "../../shared/words.ts";
import { actionsFor, runCommand } from "../commands/actions.tsx";
import { engine } from "../engine/connection.ts";
import { isUnread, useStateView } from "../engine/store.ts";
import { Ago } from "../ui/ago.tsx";
import { IconButton, Pill } from "../ui/controls.tsx";
import { Path } from "../ui/long-text.tsx";
import { showMenu } from "../ui/menu.tsx";
import { reporting } from "../ui/toasts.tsx";
import { StateBanners } from "./state-banners.tsx";
import { StateChooser } from "./state-chooser.tsx";
import { StateContents } from "./state-contents.tsx";
import { activate, closePane, isWaiting, usePanes } from "./store.ts";

function Subtitle({ state: { summary, remote, reading, location } }: { state: StateView }) {
  if (!summary) return location;
  const facts = summary.exists ? `serial ${summary.serial} · ${plural(summary.instances, "instance")}` : "no state yet";
  if (remote && reading) return `${facts} · reading again…`;
  return remote ? (
    <>
      {facts} · read <Ago time={summary.readAt} />
    </>
  ) : (
    facts
  );
}

export function StatePane({ index }: { index: number }) {
  const pane = usePanes(({ panes }) => panes[index]);
  const isSplit = usePanes(({ panes }) => panes.length > 1);
  const isActive = usePanes(({ active }) => active === index);
  const state = useStateView(pane?.state);
  const unread = pane && state && isUnread(state) && !isWaiting(pane, state) ? state.id : undefined;
  useEffect(() => {
    if (unread) void reporting(() => engine.load({ state: unread }));
  }, [unread]);
  if (!pane) return null;

  return (
    <section
      className={`pane stack ${isSplit && isActive ? "in-charge" : ""}`}
      data-pane={index}
      aria-label={state?.label ?? "Empty pane"}
      onPointerDownCapture={() => activate(index)}
      onFocusCapture={() => activate(index)}
    >
      <header className="heading line">
        <div className="fill" title={state?.location}>
          <div className="line">
            <h2 className="clip">
              <Path text={state?.label} />
            </h2>
            {state?.readOnly && <Pill>read-only</Pill>}
            {state?.encrypted && <Pill>encrypted</Pill>}
          </div>
          <p className="clip dim">{state && <Subtitle state={state} />}</p>
        </div>
        {state?.remote &&
          (state.reading ? (
            <IconButton
              icon={CircleStop}
              label="Stop reading"
              onClick={() => reporting(() => engine.cancelLoading({ state: state.id }))}
            />
          ) : (
            <IconButton icon={RefreshCw} label="Refresh" onClick={() => runCommand("refresh")} />
          ))}
        {state && (
          <IconButton icon={Ellipsis} label="State actions" onClick={(event) => showMenu(event, actionsFor("State"))} />
        )}
        {isSplit ? (
          <IconButton icon={X} label="Close pane" onClick={() => closePane(index)} />
        ) : (
          <IconButton icon={Columns2} label="Open a second pane" onClick={() => runCommand("togglePane")} />
        )}
      </header>
      {state && <StateBanners index={index} pane={pane} state={state} />}
      {state ? <StateContents index={index} pane={pane} state={state} /> : <StateChooser index={index} />}
    </section>
  );
}
