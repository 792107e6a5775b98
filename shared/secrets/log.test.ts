import { expect, test } from "vitest";
import { MASK } from "../words.ts";
import { maskCode } from "./log.ts";

test("code keeps its references and its layout, and loses its literal secrets", () => {
  const code = (password, token, key) =>
    `resource "t" "a" {\n  name     = "a"\n  secret   = var.secret\n  password = ${password}\n  token${token}\n  private_key = ${key}\n  size = 1\n}`;
  expect(maskCode(code('"Hunter2Hunter2"', '="abc"', "<<KEY\nline\nKEY"), () => false)).toBe(
    code(MASK, ` = ${MASK}`, [MASK, MASK, MASK].join("\n")),
  );
});
