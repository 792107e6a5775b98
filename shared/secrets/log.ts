import { MASK } from "../words.ts";
import type { IsCopy } from "./copies.ts";
import { hasSecretShape, isSecretName } from "./shapes.ts";

const ASSIGNMENT = /^([\s+~-]*"?([^\s"=]+)"?\s+= )(.*)$/;

/** Masks a CLI's output a line at a time. Terraform hides only what is marked sensitive. */
export function logMasker(isCopy: IsCopy): (line: string) => string {
  /** What ends the secret that an earlier line began. */
  let until: RegExp | undefined;
  return (line) => {
    const indent = /^\s*/.exec(line)?.[0] ?? "";
    if (until) {
      if (until.test(line)) until = undefined;
      return indent + MASK;
    }
    const [, start, name = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
    const isNamedSecret = isSecretName(name) && !/^(\(.*\)|null|true|false)$/.test(value);
    if (isNamedSecret && /<<-?\w+$/.test(value)) until = new RegExp(`^\\s*${value.replace(/.*<<-?/, "")}\\b`);
    else if (isNamedSecret && /[[{(]$/.test(value)) until = new RegExp(`^\\s{0,${indent.length + 2}}[\\]})]`);
    else if (/-----BEGIN [A-Z ]*PRIVATE KEY/.test(line) && !line.includes("-----END")) until = /-----END/;
    if (!isNamedSecret && !isCopy(line) && !hasSecretShape(line) && !isCopy(/"(.*)"/.exec(value)?.[1] ?? ""))
      return line;
    const kept = start ?? /^\S+: [A-Z][\w .]*/.exec(line)?.[0] ?? indent;
    return (isCopy(kept) ? indent : kept) + MASK;
  };
}

/** Masks secrets written out in HCL. A reference, such as `var.password`, is no secret. */
export function maskCode(text: string, isCopy: IsCopy): string {
  const mask = logMasker(isCopy);
  const maskLine = (line: string): string => {
    const masked = mask(line);
    return /^\s*[\w-]+\s*= [a-z_]\w*\.[\w.[\]-]+\s*$/.test(line) ? line : masked;
  };
  // Formatted code has one space after each `=`, and hand-written code may not.
  return text
    .split(/\r?\n/)
    .map((line) => maskLine(line.replace(/^(\s*[\w-]+\s*?) ?= */, "$1 = ")))
    .join("\n");
}
