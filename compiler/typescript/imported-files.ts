// Which of the project's files a file leads to by its imports. It needs no program, and follows links into other packages.
import path from "node:path";
import { ts } from "ts-morph";
import { memo } from "../graph/collections.js";
import { attempt } from "./files.js";
import { resolveImport } from "./host.js";
import type { Programs } from "./program.js";
import { parseFile } from "./syntax.js";

/** Takes and gives real paths. A file counts among its own. */
export function importFinder(programs: Programs): (file: string) => string[] {
  const { files } = programs;
  const direct = memo((name: string): string[] => {
    const file = parseFile(name, files.text(name) ?? "");
    const options = {
      // A broken tsconfig still leaves the relative imports.
      ...attempt(() => programs.optionsFor(name)),
      module: ts.ModuleKind.Preserve,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
    };
    return file.statements.flatMap((statement) => {
      const { moduleSpecifier: specifier } = statement as Partial<ts.ImportDeclaration>;
      if (!specifier || !ts.isStringLiteralLike(specifier)) return [];
      const found = resolveImport(specifier, file, options, files).resolvedModule;
      const isOwn = found && !found.extension.startsWith(".d.") && !found.resolvedFileName.includes("/node_modules/");
      return isOwn ? path.resolve(found.resolvedFileName) : [];
    });
  });
  return memo((file) => {
    const all = new Set([file]);
    for (const one of all) for (const next of direct(one)) all.add(next);
    return [...all];
  });
}
