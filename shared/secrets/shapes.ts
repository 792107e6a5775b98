// What is plainly secret although nothing marks it.
import { memoByText } from "../memo.ts";

const SECRET_WORD =
  /(^|_)(pass(word|wd|phrase)s?|private_?keys?|secret_(access_)?key|connection_strings?)(_|$)|_token_[a-z]{2}$/;
const SECRET_ENDING = new RegExp(
  `(^|_)(${[
    ...["secrets?", "tokens?", "credentials?", "pwd", "pass", "authorization", "bcrypt_hash", "kube_?config(_raw)?"],
    "secret_(string|binary|data|value|text)",
    "(api|access|account|auth|client|encryption|license|master|primary|secondary|shared|preshared|signing)_?keys?",
  ].join("|")})$`,
);
/** Names a secret, or describes it, without holding it. */
const DESCRIPTIVE_ENDING =
  /(^|_)(id|ids|arn|arns|name|names|version|length|policy|algorithm|type|enabled|required|status|path|ttl|age|prevention)$|^http_tokens$/;

/** Flat attributes name a whole path, such as `users.0.password`, and count its entries under `#` or `%`. */
const lastWord = (name: string): string =>
  name
    .replace(/(\.\d+)+$/, "")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[-. :/]/g, "_")
    .toLowerCase();

export const isDescriptiveName = memoByText(
  (name): boolean => /[#%]$/.test(name) || DESCRIPTIVE_ENDING.test(lastWord(name)),
);

export const isSecretName = memoByText((name): boolean => {
  // In Vault, unlike everywhere else, this ID is the credential itself.
  if (/^(wrapped_)?secret_id$/.test(name)) return true;
  if (isDescriptiveName(name)) return false;
  const words = lastWord(name);
  const isUnderSecret = name.includes(".") && name.split(".").some((part) => SECRET_ENDING.test(lastWord(part)));
  return SECRET_WORD.test(words) || SECRET_ENDING.test(words) || isUnderSecret;
});

const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  // A PEM private key in base64, as kubeconfigs hold it.
  /LS0tLS1CRUdJTiB(QUklWQVRF|SU0EgUFJJVkFURS|FQyBQUklWQVRF|PUEVOU1NIIFBSSVZBVEU)/,
  // Credentials in a URL, where digits before a slash are a port, and in a MySQL data source name.
  /:\/\/[^\s/:@]{0,256}:(?!\d+\/)[^\s@]{1,256}@/,
  /\w:[^\s@]{1,256}@(tcp|unix)\(/,
  /[?&](sig|signature|x-amz-signature)=[^&\s]/i,
  /\b(Bearer|Basic) [\w.~+/=-]{8}/,
  /\b(gh[pousr]_[A-Za-z0-9]{30}|xox[abprs]-[A-Za-z0-9-]{10}|eyJ[\w-]{10,200}\.eyJ)/,
];

/** `NAME=value`, `name: value` or `"name":"value"`. A bare colon is left out, since ARNs are full of those. */
const ASSIGNMENT =
  /(?<![\w-])([A-Za-z_][\w-]{2,63})(?:[ \t]{0,40}=|:[ \t]|\\?["'][ \t]?:)[ \t]{0,40}\\?["']?[^\s"'\\{[]/g;

function assignsSecret(text: string): boolean {
  for (const [, name = ""] of text.matchAll(ASSIGNMENT)) if (isSecretName(name)) return true;
  return false;
}

export const hasSecretShape = (text: string): boolean =>
  SHAPES.some((shape) => shape.test(text)) || assignsSecret(text);
