import type { Run } from "../dsl/run.js";
import type { Schema } from "../dsl/schema.js";
import { GraphError } from "../dsl/errors.js";
import type { Migration } from "./machine.js";

/**
 * A generated module records the shape of its spec: the spec itself, with `Function` for each function and `Object`
 * for each value that is read at run time. This gives the type of a spec that has a given shape.
 */
export type Shaped<Shape> = Shape extends FunctionConstructor
  ? (input: unknown, second: unknown) => unknown
  : Shape extends ObjectConstructor
    ? unknown
    : {
        readonly [K in keyof Shape]: Shape[K] extends ObjectConstructor
          ? K extends keyof Known
            ? Known[K]
            : unknown
          : Shaped<Shape[K]>;
      };

interface Known {
  inputSchema: Schema;
  migrate: Migration;
}

export type Body = (run: Run) => unknown;

/** The path of the first difference. */
function difference(built: unknown, found: unknown): string[] | undefined {
  if (built === Function) return typeof found === "function" ? undefined : [];
  if (typeof built !== "object" || !built) return built === found ? undefined : [];
  if (typeof found !== "object" || !found || Array.isArray(built) !== Array.isArray(found)) return [];
  const own = (object: object, key: string): unknown =>
    Object.hasOwn(object, key) ? (object as Record<string, unknown>)[key] : undefined;
  for (const key of Object.keys({ ...built, ...found })) {
    const isOpen = own(built, key) === Object && Object.hasOwn(found, key);
    const path = isOpen ? undefined : difference(own(built, key), own(found, key));
    if (path) return [key, ...path];
  }
  return undefined;
}

/** Hands out a spec's functions, once it is sure that the spec still has the shape that was compiled. */
export function bind<const Shape extends object>(spec: unknown, shape: Shape): Shaped<Shape> {
  const path = difference(shape, spec);
  if (path) {
    const where = path.length > 0 ? ` at ${path.join(".")}` : "";
    throw new GraphError("stale", `The spec has changed${where} since this module was generated; run graphc build`);
  }
  return spec as Shaped<Shape>;
}
