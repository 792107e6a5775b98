// An instance's attributes or a state's outputs, as a tree. A secret is fetched only when it is revealed or copied.
import { ChevronRight, Copy } from "lucide-react";
import { useState } from "react";
import type { ValueView } from "../../shared/api/browse.ts";
import type { Requests } from "../../shared/api/requests.ts";
import { MASK, plural } from "../../shared/words.ts";
import { engine } from "../engine/connection.ts";
import { useQuery } from "../engine/use-query.ts";
import { Empty, IconButton } from "../ui/controls.tsx";
import { copy } from "../ui/copy.ts";
import { reporting } from "../ui/toasts.tsx";
import { useVirtualRows } from "../ui/virtual.ts";
import "./values.css";

interface Line {
  id: string;
  path: string[];
  value: ValueView;
  isRevealed: boolean;
}

const INDENT = 14;
const CHARACTER_WIDTH = 7.2;
const NOTHING_REVEALED = new Map<string, ValueView>();

function flatten(
  values: readonly ValueView[],
  parent: string[],
  open: ReadonlySet<string>,
  revealed: ReadonlyMap<string, ValueView>,
): Line[] {
  return values.flatMap((masked) => {
    const path = [...parent, masked.name];
    const id = JSON.stringify(path);
    const value = revealed.get(id) ?? masked;
    return [
      { id, path, value, isRevealed: value !== masked },
      ...(open.has(id) ? flatten(value.children ?? [], path, open, revealed) : []),
    ];
  });
}

function textOf({ kind, text, children = [] }: ValueView): string {
  if (kind === "object") return children.length > 0 ? plural(children.length, "entry", "entries") : "{}";
  if (kind === "array") return children.length > 0 ? plural(children.length, "item") : "[]";
  return kind === "secret" ? MASK : text || '""';
}

export function Values({
  request,
  revision,
  whenEmpty,
}: {
  request: Requests["values"];
  revision: string;
  whenEmpty: string;
}) {
  const { value: values, request: shown = request, failure } = useQuery("values", request, revision);
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  // Tied to one answer, so that another instance or a newer version starts masked.
  const [reveals, setReveals] = useState({ values, byId: NOTHING_REVEALED });
  const revealed = reveals.values === values ? reveals.byId : NOTHING_REVEALED;
  const lines = flatten(values ?? [], [], open, revealed);
  const { scroller, rows, height } = useVirtualRows(lines.length);

  const toggle = (id: string): void =>
    setOpen(new Set(open.has(id) ? [...open].filter((other) => other !== id) : [...open, id]));

  async function toggleSecret({ id, path }: Line): Promise<void> {
    const byId = new Map(revealed);
    if (!byId.delete(id)) byId.set(id, await engine.revealValue({ ...shown, path }));
    setReveals({ values, byId });
    setOpen(new Set([...open, id]));
  }

  if (failure || values?.length === 0) return <Empty text={failure?.message ?? whenEmpty} />;
  const widest = lines.reduce(
    (most, { path }) => Math.max(most, (path.at(-1)?.length ?? 0) * CHARACTER_WIDTH + path.length * INDENT),
    60,
  );
  return (
    <div ref={scroller} className="values fill scroll">
      <div className="virtual" style={{ height }}>
        {rows.map(({ index, style }) => {
          const line = lines[index] as Line;
          const { id, path, value, isRevealed } = line;
          const name = path.at(-1);
          const hasChildren = Boolean(value.children?.length);
          const Name = hasChildren ? "button" : "span";
          return (
            <div key={id} className="virtual-row value-row line mono" style={style} data-value={path.join(".")}>
              <Name
                className="value-name line dim"
                style={{ width: `min(${widest + 8}px, 48cqw)`, paddingLeft: (path.length - 1) * INDENT }}
                title={name}
                {...(hasChildren && { "aria-expanded": open.has(id), onClick: () => toggle(id) })}
              >
                <span className={`twisty ${open.has(id) ? "open" : ""}`}>{hasChildren && <ChevronRight />}</span>
                <span className="clip">{name}</span>
              </Name>
              <span className={`value-text clip ${value.kind}`} title={value.text}>
                {textOf(value)}
              </span>
              {(value.kind === "secret" || isRevealed) && (
                <button
                  type="button"
                  className="pill"
                  aria-label={`${isRevealed ? "Hide" : "Reveal"} ${name}`}
                  onClick={() => reporting(() => toggleSecret(line))}
                >
                  {isRevealed ? "Hide" : "Reveal"}
                </button>
              )}
              <span className="fill" />
              <IconButton
                icon={Copy}
                label={`Copy ${name}`}
                onClick={() => reporting(async () => copy(await engine.valueText({ ...shown, path }), `${name}`))}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}
