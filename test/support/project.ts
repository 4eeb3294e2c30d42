// Projects in temporary folders, with this copy of graphc installed.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import { build } from "graphc/compiler";
import { afterAll } from "vitest";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CLI = path.join(ROOT, "dist/compiler/tools/cli/main.js");

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders.splice(0)) fs.rmSync(folder, { recursive: true, force: true });
});

export function temporaryFolder() {
  folders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "graphc-test-"))));
  return folders.at(-1)!;
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

export function makeProject(files: Record<string, string> = {}) {
  const folder = temporaryFolder();
  writeFiles(folder, { "package.json": '{ "type": "module" }', ...files });
  fs.mkdirSync(path.join(folder, "node_modules/@types"), { recursive: true });
  fs.symlinkSync(ROOT, path.join(folder, "node_modules/graphc"));
  for (const name of [
    "@types/node",
    "@ai-sdk",
    "@langchain",
    "@modelcontextprotocol",
    "ai",
    "langchain",
    "langsmith",
    "minisearch",
    "tsx",
    "zod",
  ]) {
    fs.symlinkSync(fs.realpathSync(path.join(ROOT, "node_modules", name)), path.join(folder, "node_modules", name));
  }
  return folder;
}

export function graphc(cwd: string, ...args: string[]) {
  return spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: "utf8", env: { ...process.env, NO_COLOR: "1" } });
}

/** Writes a `.js` beside each `.ts` of a project, so that Node can import it. */
export function stripTypes(folder: string) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory() && entry.name !== "node_modules") stripTypes(file);
    else if (file.endsWith(".ts")) {
      fs.writeFileSync(file.replace(/ts$/, "js"), transformSync(fs.readFileSync(file, "utf8"), { loader: "ts" }).code);
    }
  }
}

export function importFrom(folder: string, file: string) {
  return import(pathToFileURL(path.join(folder, file)).href);
}

const DSL = 'import { append, END, goto, merge, overwrite, reducer, send, state, sum, value } from "graphc";\n';

/** The files of some specs, by name. Each gets the DSL imported. */
export function specFiles(specs: Record<string, string>) {
  return Object.fromEntries(Object.entries(specs).map(([name, text]) => [`specs/${name}.ts`, DSL + text]));
}

/** Builds some specs in one project, and gives the graph of each. Building takes a second, so do it once a file. */
export async function buildGraphs<Name extends string>(
  specs: Record<Name, string>,
  files: Record<string, string> = {},
) {
  return buildIn<Name>(makeProject({ ...specFiles(specs), ...files }));
}

export async function buildIn<Name extends string>(folder: string) {
  const report = await build("specs", { cwd: folder });
  const errors = report.diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length > 0)
    throw new Error(errors.map((one) => `${one.file}:${one.line} ${one.code}: ${one.message}`).join("\n"));
  stripTypes(folder);
  const graphs = {} as Record<Name, any>;
  const bounds = {} as Record<Name, any>;
  for (const { name } of report.graphs) {
    const module = await importFrom(folder, `generated/${name}.js`);
    graphs[name as Name] = module.default;
    bounds[name as Name] = module.bounds;
  }
  return { graphs, bounds, folder, report };
}
