// What is plainly secret although nothing marks it.
import { memoByText } from "../memo.ts";

const SECRET_WORD = /(^|_)(pass(word|wd|phrase)s?|private_?keys?|secret_(access_)?key|connection_strings?)(_|$)/;
const SECRET_ENDING = new RegExp(
  `(^|_)(${[
    ...["secrets?", "tokens?", "credentials?", "pwd", "pass", "authorization", "bcrypt_hash", "kube_?config(_raw)?"],
    "secret_(string|binary|data|value|text)",
    "(api|access|account|auth|client|encryption|license|master|secondary|shared|preshared|signing)_?keys?",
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
  if (isDescriptiveName(name)) return false;
  const words = lastWord(name);
  const isUnderSecret = name.includes(".") && name.split(".").some((part) => SECRET_ENDING.test(lastWord(part)));
  return SECRET_WORD.test(words) || SECRET_ENDING.test(words) || isUnderSecret;
});

const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY/,
  // A PEM private key in base64, as kubeconfigs hold it.
  /LS0tLS1CRUdJTiB(QUklWQVRF|SU0EgUFJJVkFURS|FQyBQUklWQVRF|PUEVOU1NIIFBSSVZBVEU)/,
  /:\/\/[^\s/:@]{0,256}:[^\s/@]{1,256}@/,
  /[?&](sig|signature|x-amz-signature|token|access_token|api_?key)=[^&\s]/i,
  /(password|passwd|pwd|secret|token|accountkey|accesskey|access_key|api_key)(=|: )["']?[^\s"'$]/i,
  /\b(gh[pousr]_[A-Za-z0-9]{30}|xox[abprs]-[A-Za-z0-9-]{10}|eyJ[\w-]{10,200}\.eyJ)/,
];

export const hasSecretShape = (text: string): boolean => SHAPES.some((shape) => shape.test(text));
