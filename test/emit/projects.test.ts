import fs from "node:fs";
import path from "node:path";
import { build } from "graphc/compiler";
import { expect, test } from "vitest";
import { adding, cli, tsconfig } from "../cli/support.js";
import { makeProject } from "../support/project.js";
import { tsc } from "../support/tsc.js";

test.each([
  [{ module: "nodenext" }, "a.js"],
  [{ module: "esnext", moduleResolution: "bundler" }, "a"],
  [{ module: "preserve" }, "a"],
  [{ module: "commonjs" }, "a"],
  [{ allowImportingTsExtensions: true }, "a.ts"],
  [{ rewriteRelativeImportExtensions: true }, "a.ts"],
  [{ allowImportingTsExtensions: true, rewriteRelativeImportExtensions: false }, "a.ts"],
])("with %j a spec is imported as %s", async (options, name) => {
  const cwd = makeProject({ "tsconfig.json": tsconfig(options), "specs/a.ts": adding() });
  await build([], { cwd });
  expect(fs.readFileSync(path.join(cwd, "generated/a.ts"), "utf8")).toContain(`import spec from "../specs/${name}";`);
  expect(await tsc(cwd, "7", "--noEmit", "--skipLibCheck")).toEqual([]);
});

const importing = (from: string, extra = "") => ({
  "lib/amount.ts": "export enum Amount { Two = 2 }",
  "specs/a.ts": `import { Amount } from "${from}";\n${adding("Amount.Two")}${extra}`,
});
const PROJECTS: Record<string, Record<string, string>> = {
  "`paths` from a tsconfig that it extends": {
    ...importing("@lib/amount.js"),
    "config/base.json": tsconfig({ paths: { "@lib/*": ["../lib/*"] } }),
    "tsconfig.json": '{ "extends": "./config/base.json", /* A comment. */ }',
  },
  "no strictness": {
    ...importing("../lib/amount.js", "export function loose(x) { const s: string = null; return s + x; }"),
    "tsconfig.json": tsconfig({ strict: false }),
  },
  CommonJS: { ...importing("../lib/amount"), "package.json": "{}", "tsconfig.json": tsconfig({ module: "commonjs" }) },
  "CommonJS under nodenext": { ...importing("../lib/amount"), "package.json": "{}", "tsconfig.json": tsconfig() },
  "no tsconfig and no graphc": importing("../lib/amount.js"),
};

test.concurrent.each(Object.keys(PROJECTS))("a project with %s builds and runs", async (name) => {
  const cwd = makeProject(PROJECTS[name]);
  const isBare = !PROJECTS[name]!["tsconfig.json"];
  if (isBare) for (const file of ["node_modules", "package.json"]) fs.rmSync(path.join(cwd, file), { recursive: true });
  expect(await cli(cwd, "run", "specs/a.ts", "--json")).toEqual({ status: 0, stdout: '{\n  "n": 2\n}\n', stderr: "" });
  if (isBare) expect(fs.readFileSync(path.join(cwd, "generated/a.ts"), "utf8")).toContain('"../specs/a.js"');
  else expect(await tsc(cwd, "7", "--noEmit", "--skipLibCheck")).toEqual([]);
});

test("a CommonJS project that may not import is told so once", async () => {
  const cwd = makeProject({
    ...importing("../lib/amount.js"),
    "package.json": "{}",
    "tsconfig.json": tsconfig({ verbatimModuleSyntax: true }),
  });
  const { diagnostics } = await build([], { cwd });
  expect(diagnostics).toMatchObject([{ code: "type-error", help: expect.stringContaining('"type": "module"') }]);
});
