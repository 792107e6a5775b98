import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import type { Plugin } from "vite";

/** Has V8 compile the app on another thread as it loads, rather than function by function as a state opens. */
const compileEagerly: Plugin = {
  name: "compile-eagerly",
  generateBundle: {
    // The hint must come first in the file, and Vite puts its list of preloads above any banner.
    order: "post",
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === "chunk" && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

export default defineConfig({
  main: {
    build: {
      // The command line runs on Node 26, but these also run on the Node inside Electron.
      target: "node24",
      rolldownOptions: {
        input: { main: "electron/main/main.ts", engine: "electron/main/engine-entry.ts", cli: "electron/cli/main.ts" },
        // Node loads CommonJS sooner than modules, and V8 folds a `const` into hot loops but not a `var`.
        output: { topLevelVar: false, format: "cjs", dynamicImportInCjs: false },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { rolldownOptions: { input: { preload: "electron/preload/preload.ts" }, output: { format: "cjs" } } },
  },
  renderer: {
    root: "renderer",
    plugins: [react(), compileEagerly],
    build: {
      target: "chrome146",
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 5000,
      rolldownOptions: { input: "renderer/index.html", checks: { moduleLevelDirective: false } },
    },
  },
});
