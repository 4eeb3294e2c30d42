// Which of the project's files a file leads to by its imports. It needs no program, and follows links into other packages.
import path from "node:path";
import { memo } from "../graph/collections.js";
import type * as ts from "./ast.js";
import { attempt } from "./files.js";
import type { Programs } from "./programs.js";
import { DECLARATION_FILE, Resolver } from "./resolver.js";
import { parseFile } from "./syntax.js";

/** Takes and gives real paths. A file counts among its own. */
export function importFinder(programs: Programs): (file: string) => string[] {
  const { files } = programs;
  const plain = new Resolver(files, {});
  const direct = memo((name: string): string[] =>
    parseFile(name, files.text(name) ?? "").imports.flatMap((specifier) => {
      const { text } = specifier as ts.StringLiteral;
      // A broken tsconfig still leaves the relative imports.
      const found = attempt(() => programs.resolve(text, name)) ?? plain.resolve(text, path.dirname(name));
      const isOwn = found && !DECLARATION_FILE.test(found) && !/[\\/]node_modules[\\/]/.test(found);
      return isOwn ? files.real(path.resolve(found)) : [];
    }),
  );
  return memo((file) => {
    const all = new Set([file]);
    for (const one of all) for (const next of direct(one)) all.add(next);
    return [...all];
  });
}
