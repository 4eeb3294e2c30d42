// The linter holds scripts/lint/folders.ts. It runs here on a copy, with a forbidden import planted in each file.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FOLDERS } from "../scripts/lint/folders.js";
import { makeProject, ROOT } from "./support/project.js";

const FORBIDDEN = {
  "runtime/engine/a.ts": 'import "../hosts/temporal/index.js";',
  "runtime/engine/b.ts": 'import "node:fs";',
  "runtime/engine/c.ts": 'export type { Ceiling } from "./features/limits.js";',
  "runtime/agents/a.ts": 'export * from "@langchain/core/messages";',
  "runtime/threads/a.ts": 'export const load = () => import("../../compiler/index.js");',
  "runtime/storage/sqlite/a.ts": 'import "../postgres/index.js";',
  "runtime/unlisted/a.ts": 'import "../dsl/run.js";',
  "compiler/draw/a.ts": 'import "../tools/cli/commands.js";',
  "compiler/emit/a.ts": 'export type A = import("../check/index.js").Analysis;',
  "compiler/check/a.ts": 'import "../langgraph/audit/index.js";',
  "compiler/read/spec/a.ts": 'import "../../langgraph/audit/index.js";',
  "compiler/read/evaluate/a.ts": 'import "typescript/ast";',
  "compiler/read/evaluate/b.ts": 'import "../../integrations/langchain/index.js";',
  "compiler/tools/dev/a.ts": 'import "../cli/commands.js";',
};
const ALLOWED = {
  "runtime/hosts/another/a.ts": 'import "../../engine/loop.js";',
  "runtime/integrations/another/a.ts": 'import "another";',
  "compiler/integrations/another/a.ts": 'import "../agents/index.js";',
  "compiler/check/b.ts": 'import "../graph/graph.js";',
};

test("a forbidden import fails the linter, and an allowed one does not", () => {
  const cwd = makeProject({ ...FORBIDDEN, ...ALLOWED });
  for (const name of [".oxlintrc.json", "scripts/lint"])
    fs.cpSync(path.join(ROOT, name), path.join(cwd, name), { recursive: true });
  fs.symlinkSync(path.join(ROOT, "node_modules/jiti"), path.join(cwd, "node_modules/jiti"));
  const oxlint = path.join(ROOT, "node_modules/oxlint/bin/oxlint");
  const { status, stdout } = spawnSync(process.execPath, [oxlint, "--format", "json", "compiler", "runtime"], {
    cwd,
    encoding: "utf8",
  });
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }: any) => code === "graphc(imports)");
  expect(refused.map(({ filename }: any) => filename).sort()).toEqual(Object.keys(FORBIDDEN).sort());
  expect(status).toBe(1);
});

test("every folder that an entry uses is listed", () => {
  const listed = FOLDERS.map((folder) => folder.path);
  expect(FOLDERS.flatMap(({ uses = [] }) => uses).filter((used) => !listed.includes(used))).toEqual([]);
});
