import { useEffect } from "react";
import { engine } from "./connection.ts";

/** For a view that starts plans, which nobody waits for once it has closed. */
export const useStopPlanningOnClose = (): void => useEffect(() => () => void engine.stopPlanning().catch(() => {}), []);
