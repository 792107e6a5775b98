import * as fc from "fast-check";
import { afterAll } from "vitest";
import { removeScratch } from "./scratch.ts";

fc.configureGlobal({ seed: Number(process.env.STATECRAFT_SEED ?? 20_270_102) });
process.env.STATECRAFT_KEY_STORE = "file";

afterAll(removeScratch);
