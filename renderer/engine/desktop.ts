import type { Desktop } from "../../shared/api/desktop.ts";

export const { desktop } = window as unknown as { desktop: Desktop };
