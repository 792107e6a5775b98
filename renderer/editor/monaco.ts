// Monaco with only the parts that showing, editing and comparing JSON need.

import EditorWorker from "monaco-editor/editor/editor.worker.js?worker";
import * as monaco from "monaco-editor/editor.js";
import "monaco-editor/features/bracketMatching/register.js";
import "monaco-editor/features/clipboard/register.js";
import "monaco-editor/features/codeEditor/register.js";
import "monaco-editor/features/codicon/register.js";
import "monaco-editor/features/diffEditor/register.js";
import "monaco-editor/features/find/register.js";
import "monaco-editor/features/folding/register.js";
import "monaco-editor/features/linesOperations/register.js";
import "monaco-editor/features/toggleTabFocusMode/register.js";
import "monaco-editor/features/wordOperations/register.js";

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco's own JSON support would load every other editor feature, and the engine validates edits anyway.
monaco.languages.register({ id: "json" });
monaco.languages.setLanguageConfiguration("json", {
  brackets: [
    ["{", "}"],
    ["[", "]"],
  ],
});
monaco.languages.setMonarchTokensProvider("json", {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, "string.key"],
      [/"(?:[^"\\]|\\.)*"/, "string.value"],
      [/-?\d[\d.eE+-]*|true|false|null/, "number"],
      [/\/\/.*/, "comment"],
      [/[{}[\],:]/, "delimiter"],
    ],
  },
});

// Stronger than the page's colours, since they must also read on a diff's highlights.
const PALETTES = {
  light: { base: "vs", page: "#ffffff", text: "#1c1d26", dim: "#4c5163", accent: "#4833c4", band: "#f5f5f8" },
  dark: { base: "vs-dark", page: "#15161b", text: "#e6e7ec", dim: "#b0b5c6", accent: "#bcb2ff", band: "#1b1d25" },
} as const;

for (const [name, { base, page, text, dim, accent, band }] of Object.entries(PALETTES)) {
  const tokens = {
    "string.key.json": dim,
    "string.value.json": text,
    number: accent,

    comment: accent,
    delimiter: dim,
  };
  monaco.editor.defineTheme(name, {
    base,
    inherit: true,
    rules: Object.entries(tokens).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      "editor.background": page,
      "editorLineNumber.foreground": dim,
      ...Object.fromEntries([1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, dim])),
      "scrollbar.shadow": "#00000000",
      "diffEditor.removedLineBackground": "#e5484d1f",
      "diffEditor.removedTextBackground": "#e5484d38",
      "diffEditor.insertedLineBackground": "#30a46c1f",
      "diffEditor.insertedTextBackground": "#30a46c38",
      "diffEditor.unchangedRegionBackground": band,
      "diffEditor.unchangedRegionForeground": dim,
      "diffEditor.unchangedRegionShadow": "#00000000",
      "diffEditor.diagonalFill": `${dim}22`,
    },
  });
}

const dark = matchMedia("(prefers-color-scheme: dark)");
const followSystem = (): void => monaco.editor.setTheme(dark.matches ? "dark" : "light");
dark.addEventListener("change", followSystem);
followSystem();

// Monaco measures its font once, which may be before the font has loaded.
void document.fonts.load('12px "JetBrains Mono Variable"').then(() => monaco.editor.remeasureFonts());

export const OPTIONS: monaco.editor.IEditorOptions = {
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12,
  lineHeight: 21,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  renderLineHighlight: "none",
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  padding: { top: 8, bottom: 8 },
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
  wordWrap: "on",
};

export function createModel(text: string): monaco.editor.ITextModel {
  const model = monaco.editor.createModel(text, "json");
  model.updateOptions({ tabSize: 2 });
  return model;
}

export const { editor } = monaco;
