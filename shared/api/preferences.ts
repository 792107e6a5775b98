import { z } from "zod";

/** What the user chooses for the whole app. It is stored as it is, in `settings.json`. */
export const preferences = z.object({
  /** Absent, it follows the system. */
  theme: z.enum(["light", "dark"]).optional(),
  /** For roots whose files point to neither. Absent, the user is asked. */
  defaultCli: z.enum(["terraform", "tofu"]).optional(),
  versionsKept: z.number().int().min(10).optional(),
});
