import { FileWarning, ShieldQuestion, Terminal } from "lucide-react";
import { useState } from "react";
import type { StateView } from "../../shared/api/overview.ts";
import type { Failure } from "../../shared/failure.ts";
import { engine } from "../engine/connection.ts";
import { Button, Empty, failureText, Loading } from "../ui/controls.tsx";
import { reporting } from "../ui/toasts.tsx";

/** Why a state could not be read, with the action that mends it. */
export function StateFailure({ state, failure }: { state: StateView; failure: Failure }) {
  const [isInitialising, setInitialising] = useState(false);
  const { id, project, root = "" } = state;
  const text = failureText(failure);

  async function runInit(): Promise<void> {
    setInitialising(true);
    await reporting(() => engine.initRoot({ root }));
    setInitialising(false);
  }

  if (isInitialising) return <Loading text="Running init" />;
  switch (failure.code) {
    case "untrusted":
      return (
        <Empty icon={ShieldQuestion} title="Do you trust this folder?" text={`${text}\n\n${project}`}>
          <Button look="primary" onClick={() => reporting(() => engine.trust({ path: project }))}>
            Trust this folder
          </Button>
        </Empty>
      );
    case "cli-unclear":
      return (
        <Empty
          icon={Terminal}
          title="Which CLI does this root use?"
          text={`${text} Each can drop what the other wrote, so choose the one that you run here.`}
        >
          <Button onClick={() => reporting(() => engine.chooseCli({ root, cli: "terraform" }))}>Terraform</Button>
          <Button onClick={() => reporting(() => engine.chooseCli({ root, cli: "tofu" }))}>OpenTofu</Button>
        </Empty>
      );
    case "init-required":
      return (
        <Empty icon={Terminal} title="Not initialised" text={text}>
          <Button look="primary" onClick={runInit}>
            Run init
          </Button>
        </Empty>
      );
    default:
      return (
        <Empty icon={FileWarning} title="This state cannot be read" text={text}>
          <Button onClick={() => reporting(() => engine.load({ state: id, again: true }))}>Try again</Button>
        </Empty>
      );
  }
}
