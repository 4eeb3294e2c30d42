// Writes the entries that `require` finds, after tsc. LangChain has one set of types for `import` and one for `require`, and
// a model of one is no model to the other, so a CommonJS project needs declarations that name the second set. The code stays
// one copy, which a project that mixes the two kinds of module shares.
import fs from "node:fs";
import path from "node:path";

interface Manifest {
  exports: Record<string, { default?: string; require?: { default: string } }>;
}

const FOLDER = path.resolve("dist/runtime/integrations/langchain");

/** An import from the rest of the runtime stays as it is, so that its classes and symbols are declared once. */
function forRequire(file: string): string {
  return fs
    .readFileSync(file, "utf8")
    .replaceAll(/"(\.\.?\/[^"]*)\.js"/g, (whole: string, stem: string) =>
      path.resolve(path.dirname(file), stem).startsWith(FOLDER + path.sep) ? `"${stem}.cjs"` : whole,
    );
}

for (const name of fs.readdirSync(FOLDER, { recursive: true, encoding: "utf8" })) {
  const file = path.join(FOLDER, name);
  if (file.endsWith(".d.ts")) fs.writeFileSync(file.replace(/ts$/, "cts"), forRequire(file));
}

const { exports } = JSON.parse(fs.readFileSync("package.json", "utf8")) as Manifest;
for (const { default: module, require } of Object.values(exports)) {
  if (require) fs.writeFileSync(require.default, `module.exports = require("./${path.basename(module!)}");\n`);
}
