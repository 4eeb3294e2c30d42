// Makes dist/deployed, which stands in for the compiler in the runtime-only package: `serve`, `worker` and `threads`, and no
// more than they use. It runs after tsc, and before the compiler's modules are joined.
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { RUNTIME_DEPENDENCIES } from "../compiler/tools/split/manifests.js";

const SOURCE = path.resolve("dist/compiler/tools/cli/deployed");
const RUNTIME = path.resolve("dist/runtime");
const PROGRAMS = path.resolve("dist/compiler/typescript/programs.js");
const OUT = "dist/deployed";

function resolveId(id: string, from: string | undefined): string | { id: string; external: true } | undefined {
  if (from === undefined) return undefined;
  if (!id.startsWith(".")) return { id, external: true };
  const file = path.resolve(from, "..", id);
  if (file === PROGRAMS) return path.join(SOURCE, "find-config.js");
  if (!file.startsWith(RUNTIME + path.sep)) return undefined;
  return { id: path.relative(OUT, file).replaceAll(path.sep, "/"), external: true };
}

fs.rmSync(OUT, { recursive: true, force: true });
const { output } = await build({
  input: ["main.js", "compiler.js"].map((name) => path.join(SOURCE, name)),
  plugins: [{ name: "deployed", resolveId }],
  platform: "node",
  makeAbsoluteExternalsRelative: false,
  output: { dir: OUT, comments: false },
});

const lacking = output
  .flatMap((chunk) => (chunk.type === "chunk" ? [...chunk.imports, ...chunk.dynamicImports] : []))
  .filter((id) => !/^node:|\.js$/.test(id) && !RUNTIME_DEPENDENCIES.includes(id));
if (lacking.length > 0) throw new Error(`${OUT} imports ${lacking.join(", ")}, which the runtime-only package lacks`);
