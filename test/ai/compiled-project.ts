// A project that has one major version of the AI SDK as its `ai`, and no LangChain.
import fs from "node:fs";
import path from "node:path";
import { makeProject, ROOT } from "../support/project.js";

export const MAJORS = [6, 7] as const;

export function projectOn(major: (typeof MAJORS)[number], files: Record<string, string>) {
  const folder = makeProject(files);
  const own = (name: string) => path.join(folder, "node_modules", name);
  const link = (name: string, installed: string) =>
    fs.symlinkSync(fs.realpathSync(path.join(ROOT, "node_modules", installed)), own(name));
  for (const name of ["ai", "@ai-sdk", "@langchain", "graphc"]) fs.rmSync(own(name), { force: true });
  fs.mkdirSync(own("@ai-sdk"));
  link("ai", major === 6 ? "ai" : "ai-7");
  for (const name of ["openai", "mcp"]) link(`@ai-sdk/${name}`, major === 6 ? `@ai-sdk/${name}` : `ai-7-${name}`);
  // A link would lead graphc to this repository's own `ai`.
  fs.cpSync(path.join(ROOT, "dist/runtime"), own("graphc/dist/runtime"), { recursive: true });
  fs.copyFileSync(path.join(ROOT, "package.json"), own("graphc/package.json"));
  return folder;
}
