import { type Failure, toFailure } from "../failure.ts";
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

/** Terraform's errors can quote values. */
export function maskedFailure(error: unknown, isCopy: IsCopy): Failure {
  const failure = toFailure(error);
  return { ...failure, message: failure.message.split("\n").map(logMasker(isCopy)).join("\n") };
}

/** Masks secrets written out in HCL. A reference, such as `var.password`, is no secret. */
export function maskCode(text: string, isCopy: IsCopy): string {
  const mask = logMasker(isCopy);
  const maskLine = (line: string): string => {
    // The masker knows assignments as the CLI spaces them, and hand-written code may differ.
    const [written = "", name] = /^(\s*"?[\w-]+"?)\s*=(?![=>])\s*/.exec(line) ?? [];
    const [start, value] = [name ? `${name} = ` : "", line.slice(written.length)];
    const masked = mask(start + value);
    if (!masked.startsWith(start)) return masked;
    return name && /^[a-z_]\w*\.[\w.[\]-]+\s*$/.test(value) ? line : written + masked.slice(start.length);
  };
  return text.split(/\r?\n/).map(maskLine).join("\n");
}
