import { useState } from "react";
import type { CliKind } from "../../shared/api/overview.ts";
import type { Failure } from "../../shared/failure.ts";
import { engine } from "../engine/connection.ts";
import { Button, Spinner } from "../ui/controls.tsx";
import { reporting } from "../ui/toasts.tsx";
import { openRootSettings } from "./root-settings-dialog.tsx";

interface Props {
  failure: Failure;
  /** The root that the failure is about, and the project that holds it. */
  place: { project: string; root?: string } | undefined;
  /** Runs again whatever failed. */
  retry?(): unknown;
}

/** The buttons that mend a failure. */
export function Remedy({ failure: { code }, place, retry }: Props) {
  const [isBusy, setBusy] = useState(false);
  const { project = "", root = "" } = place ?? {};
  const mend = (action: () => unknown) => async (): Promise<void> => {
    setBusy(true);
    await reporting(async () => {
      await action();
      await retry?.();
    });
    setBusy(false);
  };
  const choose = (cli: CliKind) =>
    mend(async () => engine.configureRoot({ root, settings: { ...(await engine.rootSettings({ root })), cli } }));
  const again = retry && <Button onClick={mend(() => {})}>Try again</Button>;

  if (isBusy) return <Spinner />;
  if (!root) return again;
  switch (code) {
    case "untrusted":
      return (
        <Button look="primary" onClick={mend(() => engine.trust({ path: project }))}>
          Trust this folder
        </Button>
      );
    case "cli-unclear":
      return (
        <>
          <Button onClick={choose("terraform")}>Terraform</Button>
          <Button onClick={choose("tofu")}>OpenTofu</Button>
        </>
      );
    case "init-required":
      return (
        <Button look="primary" onClick={mend(() => engine.initRoot({ root }))}>
          Run init
        </Button>
      );
    case "cli-missing":
    case "credentials":
    case "variable-missing":
    case "version-mismatch":
      return (
        <>
          <Button onClick={() => reporting(() => openRootSettings(root))}>Root settings…</Button>
          {again}
        </>
      );
    default:
      return again;
  }
}
