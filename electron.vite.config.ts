import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";

export default defineConfig({
  main: {
    build: {
      // The command line is built with these, and runs on plain Node.
      target: "node20.19",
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
    plugins: [react()],
    build: {
      target: "chrome140",
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 5000,
      rolldownOptions: { input: "renderer/index.html", checks: { moduleLevelDirective: false } },
    },
  },
});
