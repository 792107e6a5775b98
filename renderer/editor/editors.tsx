import { useEffect, useRef } from "react";
import type { TextPair } from "../../shared/api/review.ts";
import { createModel, editor, OPTIONS } from "./monaco.ts";

/** Editors are reused, never disposed: making one is slow, and disposing of one breaks services that the others share. */
function editorPool<T>(create: (host: HTMLElement) => T) {
  const idle: { host: HTMLElement; instance: T }[] = [];
  const make = (parent: HTMLElement) => {
    const host = parent.appendChild(document.createElement("div"));
    host.style.height = "100%";
    return { host, instance: create(host) };
  };

  return function useEditor() {
    const parent = useRef<HTMLDivElement>(null);
    const instance = useRef<T>(null);
    useEffect(() => {
      const taken = idle.pop() ?? make(parent.current as HTMLElement);
      parent.current?.append(taken.host);
      instance.current = taken.instance;
      return () => {
        taken.host.remove();
        idle.push(taken);
      };
    }, []);
    return { instance, element: <div ref={parent} className="fill" style={{ overflow: "hidden" }} /> };
  };
}

const useJsonEditor = editorPool((host) => editor.create(host, { ...OPTIONS, model: null, lineDecorationsWidth: 0 }));

const useDiffEditor = editorPool((host) =>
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

export interface JsonProps {
  label: string;
  text: string;
  /** Where the cursor starts. */
  line?: number;
  /** Makes it editable. */
  onChange?(text: string): void;
}

export function JsonEditor({ label, text, line = 1, onChange }: JsonProps) {
  const { instance, element } = useJsonEditor();
  const report = useRef(onChange);
  report.current = onChange;
  useEffect(() => {
    const isEditable = Boolean(report.current);
    const model = createModel(text);
    model.onDidChangeContent(() => report.current?.(model.getValue()));
    instance.current?.updateOptions({
      ariaLabel: label,
      readOnly: !isEditable,
      renderLineHighlight: isEditable ? "all" : "none",
      tabFocusMode: !isEditable,
      lineNumbers: isEditable ? "on" : "off",
    });
    instance.current?.setModel(model);
    instance.current?.layout();
    instance.current?.setPosition({ lineNumber: line, column: 1 });
    instance.current?.revealLineInCenter(line);
    if (isEditable) instance.current?.focus();
    return () => model.dispose();
  }, [label, text, line, instance]);
  return element;
}

export function DiffEditor({ left, right }: TextPair) {
  const { instance, element } = useDiffEditor();
  useEffect(() => {
    const diff = instance.current as NonNullable<typeof instance.current>;
    const models = { original: createModel(left), modified: createModel(right) };
    const view = diff.createViewModel(models);
    diff.setModel(view);
    // The diff editor gives its left side a margin that nothing here uses.
    diff.getOriginalEditor().updateOptions({ glyphMargin: false, ariaLabel: "Left side of the comparison" });
    diff.getModifiedEditor().updateOptions({ ariaLabel: "Right side of the comparison" });
    return () => {
      diff.setModel(null);
      // This also cancels a comparison that is still under way, which would otherwise fail on the missing models.
      view.dispose();
      models.original.dispose();
      models.modified.dispose();
    };
  }, [left, right, instance]);
  return element;
}
