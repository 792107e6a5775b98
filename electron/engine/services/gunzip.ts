import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { MAX_STATE_BYTES } from "../stores/store.ts";

export const gunzipState = (bytes: Uint8Array): Promise<Buffer> =>
  promisify(gunzip)(bytes, { maxOutputLength: MAX_STATE_BYTES });
