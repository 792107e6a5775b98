import { expect, test } from "@playwright/test";
import { execa } from "execa";
import { actionlint, shellcheck } from "../../scripts/set-up/packaging.ts";
import { APP_FOLDER } from "../support/window.ts";

test("actionlint finds no fault in the workflow", async () => {
  const { exitCode, all } = await execa(actionlint, ["-shellcheck", shellcheck, ".github/workflows/ci.yml"], {
    cwd: APP_FOLDER,
    all: true,
    reject: false,
  });
  expect({ exitCode, all }).toEqual({ exitCode: 0, all: "" });
});
