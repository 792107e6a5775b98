// What a plan's refresh found, from the `prior_state` of `show -json`.
import { skipValue } from "../json/scanner.ts";
import { decode } from "../json/text.ts";
import { findMember, walkItems } from "../json/walk.ts";
import { normalModule } from "../state/address.ts";
import { formatTarget } from "../state/target.ts";

/** Each object's attributes as JSON, by address. `at` is where the root module starts, or -1. */
export function priorValues(bytes: Uint8Array, at: number): Map<string, string> {
  const found = new Map<string, string>();
  const parsed = (start: number) => JSON.parse(decode(bytes, start, skipValue(bytes, start)));
  const each = (parent: number, list: string, visit: (item: number) => void): void => {
    const listAt = findMember(bytes, parent, list);
    if (listAt === -1) return;
    walkItems(bytes, listAt, (item) => {
      visit(item);
      return skipValue(bytes, item);
    });
  };
  const visitModule = (moduleAt: number): void => {
    const addressAt = findMember(bytes, moduleAt, "address");
    const module = addressAt === -1 ? "" : normalModule(parsed(addressAt));
    each(moduleAt, "resources", (item) => {
      const { mode, type, name, index: key, deposed_key: deposed, values } = parsed(item);
      found.set(
        formatTarget({ scope: "object", module, mode, type, name, key, deposed }),
        JSON.stringify(values ?? {}),
      );
    });
    each(moduleAt, "child_modules", visitModule);
  };
  if (at !== -1) visitModule(at);
  return found;
}
