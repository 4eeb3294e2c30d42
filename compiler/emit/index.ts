// A checked graph as the text of a module.
import path from "node:path";
import { format, resolveConfig } from "prettier";
import { header } from "../graph/header.js";
import type { Proof } from "../graph/proof.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { importsThroughLink } from "./linked.js";
import { boundsText, costText, machineText } from "./machine.js";
import { literal, Names } from "./text.js";
import { publicTypes, TYPE_NAMES, graphTypes } from "./types.js";
import { declarationsOf, withInner, type Module } from "./declarations.js";

export interface Placement {
  /** Both are real paths, since Node resolves a module's imports from its real place. */
  spec: string;
  output: string;
  /** The two as the user sees them, through any links. */
  source?: string;
  seen?: string;
  /** What a relative import ends in, for a file that ends in `.ts`. */
  importExtension: ".js" | ".ts" | "";
}

export async function emit(proof: Proof, placement: Placement, typesOf: Module["typesOf"]): Promise<string> {
  const { spec, output, source = spec, seen = output } = placement;
  const names = new Names();
  const seenRoutes = new Map<string, string>();
  for (const name of TYPE_NAMES) names.claim(name);
  const module: Module = {
    names,
    typesOf,
    integration: proof.graph.integration,
    specifier(file) {
      const route = specifier(file, placement);
      const isSame = path.resolve(path.dirname(seen), relative(output, file)) === path.resolve(file);
      if (!isSame) seenRoutes.set(route, specifier(file, { ...placement, output: seen }));
      return route;
    },
  };
  const root = declarationsOf(proof, names);
  const inner = withInner(root).slice(1);
  const body = [
    graphTypes(root, module),
    publicTypes(root, module),
    boundsText(root),
    costText(root),
    machineText(root, module),
    ...inner.flatMap((own) => [graphTypes(own, module), machineText(own, module)]),
    `const graph: ${names.runtimeType("Graph")}<Types> = ${names.runtime("define")}(${literal(proof.graph.name)}, spec, ${root.machine});\nexport default graph;`,
  ];
  const imports = importsThroughLink(names.statements(module.specifier(spec)), seenRoutes, names);
  const text = [header(literal(relative(output, source))), imports, ...body].join("\n\n");
  return format(text, {
    ...(await prettierOptions(seen)),
    parser: "typescript",
    filepath: seen,
    requirePragma: false,
    insertPragma: false,
  });
}

export async function prettierOptions(output: string): Promise<object> {
  try {
    const options = (await resolveConfig(output, { editorconfig: true, useCache: false })) ?? {};
    await format("", { ...options, parser: "typescript" });
    return options;
  } catch (error) {
    throw new UsageError(
      `Prettier's settings for ${path.relative("", output)} cannot be used: ${(error as Error).message}`,
    );
  }
}

function relative(from: string, to: string): string {
  const route = path.relative(path.dirname(from), to).split(path.sep).join("/");
  return route.startsWith("../") ? route : `./${route}`;
}

function specifier(file: string, { output, importExtension }: Placement): string {
  const route = relative(output, file);
  // Node reads a specifier as a URL and TypeScript reads it as a path, so no escape would suit both.
  const misread = /[#?%\\\t\n\r]/.exec(route)?.[0];
  if (misread) {
    throw new UsageError(`${path.relative("", file)} cannot be imported: its path has ${literal(misread)}; rename it`);
  }
  if (importExtension === ".ts") return route;
  return route.replace(/\.([cm])ts$/, ".$1js").replace(/\.tsx?$/, importExtension);
}
