// Each file under samples/ is LangGraph source that begins with the one code that it gets.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { audit } from "graphc/compiler";

const cwd = path.join(import.meta.dirname, "samples");
const { diagnostics } = await audit(".", { cwd });

test.each(fs.readdirSync(cwd))("%s", (name) => {
  const [, code] = /^\/\/ expect: (\S+)/.exec(fs.readFileSync(path.join(cwd, name), "utf8"))!;
  expect(diagnostics.filter(({ file }) => file === name).map((one) => one.code)).toEqual([code]);
});
