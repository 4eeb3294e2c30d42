// The imports of a module in a linked folder. Node resolves them from the real folder and TypeScript from the link, so
// where the two lie at different depths no one relative path suits both, and an absolute one would suit one machine.
import { literal, type Names } from "./text.js";

const IMPORT = /^import (type )?(spec)?(?:, )?(?:\{ (.*?) \})? from (".*");$/;

/** `routes` gives TypeScript's specifier for each of Node's that it would not follow. */
export function importsThroughLink(
  statements: readonly string[],
  routes: ReadonlyMap<string, string>,
  names: Names,
): string {
  if (routes.size === 0) return statements.join("\n");
  const found = names.claim("Found");
  const values: string[] = [];
  const from = (clause: string, route: string): string => `// @ts-ignore\nimport ${clause} from ${literal(route)};`;
  const imports = statements.flatMap((statement) => {
    const [, onlyTypes, spec, listed, quoted] = IMPORT.exec(statement) ?? [];
    const real = JSON.parse(quoted ?? '""') as string;
    const seen = routes.get(real);
    if (seen === undefined) return statement;
    // One name to a statement keeps it on the line that the comment covers.
    return [...(spec ? ["default as spec"] : []), ...(listed?.split(", ") ?? [])].flatMap((part) => {
      if (onlyTypes || /^type (?!as )/.test(part)) return from(`type { ${part.replace(/^type /, "")} }`, seen);
      const [name, local = name] = part.split(" as ");
      const [loaded, typed] = [names.claim(`${local}Loaded`), names.claim(`${local}Typed`)];
      values.push(`const ${local} = ${loaded} as ${found}<typeof ${loaded}, typeof ${typed}>;`);
      return [from(`{ ${name} as ${loaded} }`, real), from(`type { ${name} as ${typed} }`, seen)];
    });
  });
  const note =
    "// This folder is reached through a link. Node imports from its real place, and TypeScript from either.";
  return [note, ...imports, "", `type ${found}<A, B> = [unknown] extends [A] ? B : A;`, ...values].join("\n");
}
