// Joins what a check loads into two files, after tsc: Node takes longer to load its 400 modules than to run them. Each stays as
// a module that re-exports its part. TypeScript's client goes in too, since its package would put a `tsc` command in a project.
import { hash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";
import { mendClient } from "./mend-client.js";

const ROOT = path.resolve("dist/compiler");
const JOINED = path.join(ROOT, "joined");

/** The modules that some load at once. tsc writes each import on a line of its own. */
function closure(names: readonly string[], except: readonly string[] = []): string[] {
  const files = new Set(names.map((name) => path.join(ROOT, name)));
  for (const file of files) {
    for (const [, specifier] of fs.readFileSync(file, "utf8").matchAll(/^(?:import|export) .* from "(\.[^"]+)";$/gm)) {
      const imported = path.join(file, "..", specifier!);
      if (imported.startsWith(ROOT) && !except.includes(imported)) files.add(imported);
    }
  }
  return [...files];
}

/** By their sources, since tsc leaves the output of one that is gone. */
const modulesIn = (folder: string): string[] =>
  fs
    .readdirSync(path.join("compiler", folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts") && !name.includes(`page${path.sep}`))
    .map((name) => path.join(folder, name.replace(/\.ts$/, ".js")))
    .sort();

fs.rmSync(JOINED, { recursive: true, force: true });
const digest = hash(
  "sha256",
  modulesIn(".")
    .map((name) => fs.readFileSync(path.join(ROOT, name), "utf8"))
    .join(),
);

// An unchanged check loads no more than the first.
const cached = closure(["tools/cli/cached.js"]);
const command = closure(["tools/cli/commands.js", "tools/cli/check.js"], cached);
const typescript = modulesIn("typescript").filter((name) => !name.endsWith("-thread.js"));
const compile = closure(["compile.js", "project/unused.js", ...typescript], [...cached, ...command]);
const all = new Set([...command, ...compile]);
const isClient = (id: string): boolean => /^typescript\/|[\\/]node_modules[\\/]typescript[\\/]/.test(id);

await build({
  plugins: [{ name: "mend-client", transform: (code, id) => (isClient(id) ? mendClient(code, id) : undefined) }],
  input: Object.fromEntries([...all].map((file) => [path.relative(ROOT, file).slice(0, -".js".length), file])),
  platform: "node",
  external: (id, from) =>
    from !== undefined && !isClient(id) && !isClient(from) && !all.has(path.resolve(from, "..", id)),
  preserveEntrySignatures: "strict",
  output: {
    dir: ROOT,
    chunkFileNames: "joined/[name].js",
    codeSplitting: {
      groups: [{ name: "command", test: (id) => command.includes(id) }, { name: "compile" }],
    },
    comments: false,
    minifyInternalExports: false,
  },
});

// The cache knows this build by the files of this folder.
fs.writeFileSync(path.join(JOINED, "digest.txt"), digest);
for (const name of ["LICENSE", "NOTICE.txt"])
  fs.copyFileSync(path.join("node_modules/typescript", name), path.join(JOINED, `TYPESCRIPT-${name}`));
