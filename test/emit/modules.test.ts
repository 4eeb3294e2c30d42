import fs from "node:fs";
import path from "node:path";
import { build, check } from "graphc/compiler";
import { check as isFormatted } from "prettier";
import { describe, expect, test } from "vitest";
import { importFrom, makeProject, ROOT, stripTypes } from "../support/project.js";
import { STRICT, STRICTEST, tsc, TYPESCRIPTS } from "../support/tsc.js";
import { FILE_NAMES, FILES, NAMES } from "./specs.js";
import { USAGE } from "./usage.js";

const config = (options: object) =>
  JSON.stringify({ compilerOptions: { ...options, types: ["node"] }, include: ["generated", "usage"] });
const prettier = { semi: false, singleQuote: true, useTabs: true, printWidth: 100 };
const cwd = makeProject({
  ...FILES,
  ...USAGE,
  "tsconfig.json": config(STRICT),
  "tsconfig.strictest.json": config(STRICTEST),
  ".prettierrc": JSON.stringify(prettier),
});
for (const group of ["core", "parallel", "proofs", "agents", "cost"])
  fs.cpSync(path.join(ROOT, "test/cases", group), path.join(cwd, "specs/cases", group), { recursive: true });
const checked = await check("specs", { cwd });
const { outputs } = await build(
  checked.graphs.map(({ file }) => file),
  { cwd },
);
const texts = new Map(outputs.map(({ file }) => [file, fs.readFileSync(path.join(cwd, file), "utf8")]));

test("every spec that is meant to be correct is built", () => {
  const errors = checked.diagnostics.filter(({ file, severity }) => severity === "error" && !file.includes("/cases/"));
  expect(errors.map(({ file, line, message }) => `${file}:${line} ${message}`)).toEqual([]);
  expect([...texts.keys()]).toContain("generated/cases/parallel/map-reduce.ts");
});

describe("type checking", () => {
  // The specs are the user's own affair: they have enums, and imports that they do not use.
  const ours = (errors: string[]) => errors.filter((error) => !error.startsWith("specs/"));

  test.concurrent.each(Object.keys(TYPESCRIPTS))(
    "passes on TypeScript %s with every strict option",
    async (version) => {
      expect(ours(await tsc(cwd, version, "-p", "tsconfig.strictest.json"))).toEqual([]);
    },
  );

  test.concurrent("passes with `strict` alone, specs included", async () => {
    expect(await tsc(cwd, "7")).toEqual([]);
  });
});

test("no module has `any` or a `@ts-` comment", () => {
  for (const text of texts.values()) expect(text).not.toMatch(/\bany\b|@ts-/);
});

test("modules follow the project's Prettier settings", async () => {
  for (const [file, text] of texts) expect(await isFormatted(text, { ...prettier, filepath: file }), file).toBe(true);
});

test("a type is written out or imported where it can be, and else derived from the spec's", () => {
  const text = texts.get("generated/types.ts");
  expect(text).toContain("state: State2[]");
  expect(text).toContain("realMap: Map<string, Set<Date>>[]");
  expect(text).toContain("messages: BaseMessage[]");
  expect(text).toContain("colourOrNot: Colour | undefined");
  expect(text).toContain("private: graphc.StateOf<typeof spec>['private']");
});

test("a module is the same bytes whatever is built with it", async () => {
  for (const specs of [["orders"], ["types", "subgraphs", "tables"]]) {
    const files = specs.map((name) => `specs/${name}.ts`);
    const alone = await build(files, { cwd, check: true });
    expect(alone.outputs).toEqual(specs.map((name) => ({ file: `generated/${name}.ts`, status: "current" })));
  }
});

describe("awkward names, when run", () => {
  const invoke = async (name: string, input = {}) => {
    if (!fs.existsSync(path.join(cwd, "generated/fields.js"))) stripTypes(cwd);
    return (await importFrom(cwd, `generated/${name}.js`)).default.invoke(input);
  };
  const sorted = (pairs: unknown[][]) => pairs.map((pair) => JSON.stringify(pair)).sort();

  test("of nodes", async () => {
    expect(await invoke("named-nodes")).toEqual({ log: NAMES });
    expect(await invoke("named-subgraphs")).toEqual({ log: NAMES.map(() => "inner") });
  });

  test("of fields", async () => {
    expect(sorted(Object.entries(await invoke("named-values")))).toEqual(sorted(NAMES.map((name) => [name, name])));
    expect(sorted(Object.entries(await invoke("named-sums")))).toEqual(sorted(NAMES.map((name) => [name, 3])));
    expect(await invoke("named-unset")).toEqual({ seen: NAMES.map(() => "undefined") });
  });

  test("of labels", async () => {
    for (const label of NAMES) expect(await invoke("named-labels", { label })).toEqual({ label });
  });

  test.each(FILE_NAMES)("of the file %j", async (name) => {
    expect(await invoke(`files/${name}`)).toEqual({});
  });
});
