import { desktop } from "../engine/desktop.ts";
import { toast } from "./toasts.tsx";

export function copy(text: string, what: string): void {
  desktop.copy(text);
  toast(`Copied ${what}`);
}
