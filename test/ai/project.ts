// A project that has one major version of `ai`, and no other model library.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { importFrom, ROOT, specFiles, stripTypes, temporaryFolder, writeFiles } from "../support/project.js";

const PACKAGES = {
  "6": { ai: "ai", "@ai-sdk/mcp": "@ai-sdk/mcp" },
  "7": { ai: "ai-7", "@ai-sdk/mcp": "ai-7-mcp" },
};
export type Major = keyof typeof PACKAGES;
export const MAJORS = Object.keys(PACKAGES) as Major[];

/** graphc is copied in, since through a link it would find this repository's packages. */
export function aiProject(major: Major, files: Record<string, string>) {
  const folder = temporaryFolder();
  writeFiles(folder, { "package.json": '{ "type": "module" }', ...files });
  for (const name of ["package.json", "dist"])
    fs.cpSync(path.join(ROOT, name), path.join(folder, "node_modules/graphc", name), { recursive: true });
  const { dependencies } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
  const same = [...Object.keys(dependencies), "@typescript", "@types/node", "zod"].map((name) => [name, name]);
  for (const [name, installed] of [...same, ...Object.entries(PACKAGES[major])]) {
    fs.mkdirSync(path.dirname(path.join(folder, "node_modules", name!)), { recursive: true });
    fs.symlinkSync(
      fs.realpathSync(path.join(ROOT, "node_modules", installed!)),
      path.join(folder, "node_modules", name!),
    );
  }
  return folder;
}

/** Runs the project's own copy of the command. Throws if that fails. */
export function graphcIn(cwd: string, ...args: string[]) {
  const cli = "node_modules/graphc/dist/compiler/tools/cli/main.js";
  const env = { ...process.env, NO_COLOR: "1", NODE_PATH: "" };
  try {
    return execFileSync(process.execPath, [cli, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" });
  } catch (error: any) {
    throw new Error(`${error.stdout}${error.stderr}`, { cause: error });
  }
}

const LIBRARIES = `export * as sdk from "ai";
  export * as mcp from "@ai-sdk/mcp";
  export * as core from "graphc";
  export * as ai from "graphc/ai";
  export * as testing from "graphc/testing";`;

/** The graphs of some specs, and the project's own copy of each library. */
export async function buildOn<Name extends string>(major: Major, specs: Record<Name, string>) {
  const folder = aiProject(major, { ...specFiles(specs), "libraries.js": LIBRARIES });
  graphcIn(folder, "build");
  stripTypes(folder);
  const graphs = {} as Record<Name, any>;
  for (const name of Object.keys(specs) as Name[])
    graphs[name] = (await importFrom(folder, `generated/${name}.js`)).default;
  return { graphs, folder, ...(await importFrom(folder, "libraries.js")) };
}

/** The project's copy of graphc has a `GraphError` of its own. */
export async function failure(call: Promise<unknown>): Promise<any> {
  await expect(call).rejects.toHaveProperty("name", "GraphError");
  return call.catch((error: unknown) => error);
}
