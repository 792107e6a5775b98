import { z } from "zod";

const list = z.array(z.string().min(1));

/** How a root is run. It is stored as it is, in `settings.json`. */
export const rootSettings = z.object({
  cli: z.enum(["terraform", "tofu"]).optional(),
  /** Such as `aws-vault exec prod -- tofu`. */
  command: z.string().optional(),
  env: z.record(z.string().regex(/^\w+$/), z.string()).optional(),
  varFiles: list.optional(),
  /** For roots that switch environments with -backend-config. */
  targets: z.array(z.object({ name: z.string().min(1), backendConfig: list, varFiles: list })).optional(),
});

export type RootSettings = z.infer<typeof rootSettings>;
