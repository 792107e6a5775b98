import { expect, test } from "vitest";
import { MASK } from "../words.ts";
import { maskCode } from "./log.ts";

test("code keeps its references and its layout, and loses its literal secrets", () => {
  const code = (password, token, key) =>
    `resource "t" "a" {\n  name     = "a"\n  secret   = var.secret\n  password = ${password}\n  token${token}\n  private_key = ${key}\n  size = 1\n}`;
  expect(maskCode(code('"Hunter2Hunter2"', '="abc"', "<<KEY\nline\nKEY"), () => false)).toBe(
    code(MASK, `=${MASK}`, [MASK, MASK, MASK].join("\n")),
  );
});

test("code with no secret is shown exactly as it is written", () => {
  const code = 'resource "t" "a" {\n  a=1\n  b  =   "x"\n  password=var.p\n  c = (\n    d == 1\n  )\n}';
  expect(maskCode(code, () => false)).toBe(code);
});

test("a line of a secret heredoc is masked even if it looks like a reference", () => {
  expect(maskCode("password = <<X\nuser = first.last\nX", () => false)).not.toContain("first.last");
});
