import { useEffect, useRef } from "react";
import type { TextPair } from "../../shared/api/review.ts";
import { createModel, editor, OPTIONS } from "./monaco.ts";

function useEditor<T extends { dispose(): void }>(create: (host: HTMLElement) => T) {
  const host = useRef<HTMLDivElement>(null);
  const instance = useRef<T>(null);
  const createOnce = useRef(create);
  useEffect(() => {
    const created = createOnce.current(host.current as HTMLElement);
    instance.current = created;
    return () => created.dispose();
  }, []);
  return { instance, element: <div ref={host} className="fill" style={{ overflow: "hidden" }} /> };
}

export interface JsonProps {
  label: string;
  text: string;
  /** Makes it editable. */
  onChange?(text: string): void;
}

export function JsonEditor({ label, text, onChange }: JsonProps) {
  const { instance, element } = useEditor((host) => {
    const created = editor.create(host, {
      ...OPTIONS,
      model: null,
      ariaLabel: label,
      readOnly: !onChange,
      tabFocusMode: !onChange,
      lineNumbers: onChange ? "on" : "off",
      lineDecorationsWidth: 0,
    });
    created.onDidChangeModelContent(() => onChange?.(created.getValue()));
    return created;
  });
  const isEditable = Boolean(onChange);
  useEffect(() => {
    const model = createModel(text);
    instance.current?.setModel(model);
    if (isEditable) instance.current?.focus();
    return () => model.dispose();
  }, [text, instance, isEditable]);
  return element;
}

export function DiffEditor({ left, right }: TextPair) {
  const { instance, element } = useEditor((host) =>
    editor.createDiffEditor(host, {
      ...OPTIONS,
      readOnly: true,
      tabFocusMode: true,
      lineNumbers: "off",
      folding: false,
      lineDecorationsWidth: 18,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      enableSplitViewResizing: false,
      useInlineViewWhenSpaceIsLimited: false,
      hideUnchangedRegions: { enabled: true, contextLineCount: 8, minimumLineCount: 8 },
    }),
  );
  useEffect(() => {
    const models = { original: createModel(left), modified: createModel(right) };
    const diff = instance.current;
    diff?.setModel(models);
    // The diff editor gives its left side a margin that nothing here uses.
    diff?.getOriginalEditor().updateOptions({ glyphMargin: false });
    return () => {
      diff?.setModel(null);
      models.original.dispose();
      models.modified.dispose();
    };
  }, [left, right, instance]);
  return element;
}
