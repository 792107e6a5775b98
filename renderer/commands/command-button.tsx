import type { ComponentProps } from "react";
import type { CommandId } from "../../shared/commands.ts";
import { Button } from "../ui/controls.tsx";
import { isOffered, labelOf, runCommand } from "./actions.tsx";
import { keysOf } from "./keys.ts";

/** Shows its command's key, and is absent while that does not apply. */
export function CommandButton({ command, children, ...props }: ComponentProps<typeof Button> & { command: CommandId }) {
  if (!isOffered(command)) return null;
  const keys = keysOf(command);
  return (
    <Button aria-keyshortcuts={keys} onClick={() => runCommand(command)} {...props}>
      {children ?? labelOf(command)}
      {keys && <kbd aria-hidden>{keys}</kbd>}
    </Button>
  );
}
