// Joins the runtime's core into one file, after tsc. Node takes about a millisecond to load each module, and the core has
// fifty. Each stays as a module that re-exports its part, so that the adapters and the compiler share the one copy.
import fs from "node:fs";
import path from "node:path";
import { build } from "rolldown";

const FOLDERS = [
  ".",
  "dsl",
  "engine",
  "engine/features",
  "rules",
  "prices",
  "usage",
  "saving",
  "store",
  "threads",
  "storage/memory",
  "hosts/process",
];

const names = FOLDERS.flatMap((folder) =>
  fs
    .readdirSync(path.join("runtime", folder))
    .filter((file) => file.endsWith(".ts"))
    .map((file) => path.posix.join(folder, path.basename(file, ".ts"))),
);

await build({
  input: Object.fromEntries(names.map((name) => [name, path.join("dist/runtime", `${name}.js`)])),
  platform: "neutral",
  preserveEntrySignatures: "strict",
  output: {
    dir: "dist/runtime",
    chunkFileNames: "core.js",
    codeSplitting: { groups: [{ name: "core" }] },
    comments: false,
    minifyInternalExports: false,
  },
});
