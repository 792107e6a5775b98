// Terraform's address syntax: `(module.NAME[KEY]?.)* (data.)? TYPE.NAME[KEY]?`, or modules alone.
import { fail } from "../failure.ts";
import { memoByText } from "../memo.ts";
import { LONGEST_NAME } from "./limits.ts";

export type InstanceKey = number | string | undefined;
export type Mode = "managed" | "data";

export interface ResourceAddress {
  /** In printed form; empty for the root module. */
  module: string;
  mode: Mode;
  type: string;
  name: string;
}

export interface InstanceAddress extends ResourceAddress {
  key?: InstanceKey;
}

export interface ModuleStep {
  name: string;
  key: InstanceKey;
}

const ESCAPED: Record<string, string> = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const UNESCAPED: Record<string, string> = { '"': '"', "\\": "\\", n: "\n", r: "\r", t: "\t" };

function escapeCharacter(character: string): string {
  if (character === "$" || character === "%") return character + character;
  const code = (character.codePointAt(0) as number).toString(16);
  return ESCAPED[character] ?? (code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`);
}

export function formatKey(key: InstanceKey): string {
  if (key === undefined) return "";
  if (typeof key === "number") return `[${key}]`;
  // Most keys are plain, and the pattern for the others is slow to compile.
  if (/^[\w ./:@-]*$/.test(key)) return `["${key}"]`;
  return `["${key.replace(/["\\]|[$%](?=\{)|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, escapeCharacter)}"]`;
}

export const joinModule = (module: string, rest: string): string =>
  module && rest ? `${module}.${rest}` : module || rest;

export const formatStep = ({ name, key }: ModuleStep): string => `module.${name}${formatKey(key)}`;

export const formatResource = ({ module, mode, type, name }: ResourceAddress): string =>
  joinModule(module, `${mode === "data" ? "data." : ""}${type}.${name}`);

export const formatInstance = (address: InstanceAddress): string => formatResource(address) + formatKey(address.key);

const NAME = "[\\p{ID_Start}_][\\p{ID_Continue}-]*";
const QUOTED = '"((?:[^"\\\\\\n]|\\\\.)*)"';
const STEP = new RegExp(`(${NAME})(?:\\[\\s*(?:(\\d+)|${QUOTED})\\s*\\])?(?:\\.(?=.)|$)`, "uy");

function unquote(quoted: string): string {
  const text = quoted.replace(
    /\\u(\p{AHex}{4})|\\U(000\p{AHex}{5}|0010\p{AHex}{4})|\\(.)|\$?\$\{|%?%\{/gu,
    (match, short, long, plain) => {
      if (short || long) return String.fromCodePoint(Number.parseInt(short ?? long, 16));
      if (plain) return UNESCAPED[plain] ?? fail("bad-request", `A key cannot hold the escape \\${plain}.`);
      return match.length === 3
        ? match.slice(1)
        : fail("bad-request", `In a key, write ${match} as ${match[0]}${match}.`);
    },
  );
  return text.normalize("NFC");
}

/** With room for a module, a name and a key that are each as long as can be, and escaped. */
const LONGEST_ADDRESS = 16 * LONGEST_NAME;

function parseSteps(text: string): ModuleStep[] {
  if (text.length > LONGEST_ADDRESS) fail("bad-request", "That is too long to be an address.");
  const steps: ModuleStep[] = [];
  for (let at = 0; at < text.length; at = STEP.lastIndex) {
    STEP.lastIndex = at;
    const [, name, digits, quoted] = STEP.exec(text) ?? [];
    if (name === undefined || !Number.isSafeInteger(Number(digits ?? 0))) {
      fail(
        "bad-request",
        `${text} is not an address: names are letters, digits, _ and -, and keys look like [0] or ["name"].`,
      );
    }
    steps.push({ name, key: digits ? Number(digits) : quoted === undefined ? undefined : unquote(quoted) });
  }
  return steps;
}

/** Takes the leading `module.NAME[KEY]` pairs off `steps`. */
function takeModule(steps: ModuleStep[]): ModuleStep[] {
  const module: ModuleStep[] = [];
  for (let at = 0; steps[at]?.name === "module" && steps[at]?.key === undefined && steps[at + 1]; at += 2)
    module.push(steps[at + 1] as ModuleStep);
  steps.splice(0, 2 * module.length);
  return module;
}

/** A module alone has no `type`. */
export function parseAddress(text: string): InstanceAddress | { module: string; type?: undefined } {
  const steps = parseSteps(text.trim());
  const module = takeModule(steps).map(formatStep).join(".");
  if (module && steps.length === 0) return { module };
  const prefix =
    steps[0]?.key === undefined && /^(data|resource)$/.test(steps[0]?.name ?? "") ? steps.shift() : undefined;
  const [type, name] = steps;
  if (!type || !name || steps.length > 2 || type.key !== undefined || type.name === "module") {
    fail("bad-request", `${text.trim() || "Nothing"} is not an address: expected TYPE.NAME or module.NAME.`);
  }
  return {
    module,
    mode: prefix?.name === "data" ? "data" : "managed",
    type: type.name,
    name: name.name,
    key: name.key,
  };
}

/** `undefined` where the text is no module address. */
export const moduleSteps = memoByText((module): readonly ModuleStep[] | undefined => {
  try {
    const steps = parseSteps(module);
    const taken = takeModule(steps);
    return steps.length === 0 ? taken : undefined;
  } catch {
    return undefined;
  }
});

export const normalModule = memoByText((module): string => moduleSteps(module)?.map(formatStep).join(".") ?? module);

export const parentModule = memoByText((module): string =>
  (moduleSteps(module) ?? []).slice(0, -1).map(formatStep).join("."),
);

export const isWithinModule = (module: string, ancestor: string): boolean =>
  ancestor === "" || module === ancestor || (module.startsWith(ancestor) && module[ancestor.length] === ".");

const KEYS = new RegExp(`\\[(?:\\d+|${QUOTED})\\]`, "g");

/** The address as the code spells it, which is how dependencies name resources. */
export const withoutKeys = (address: string): string => (address.includes("[") ? address.replace(KEYS, "") : address);
