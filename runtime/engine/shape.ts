import type { Schema } from "../dsl/schema.js";
import { GraphError } from "../dsl/errors.js";
import type { Budget } from "../dsl/usage.js";
import type { Migration, Values } from "./machine.js";

/**
 * A generated module records the shape of its spec: the spec itself, with `Function` for each function and `Object`
 * for each value that is read at run time. This gives the type of a spec that has a given shape.
 */
export type Shaped<Shape, Open = unknown> = Shape extends FunctionConstructor
  ? SpecFunction
  : Shape extends ObjectConstructor
    ? Open
    : {
        readonly [K in keyof Shape]: Shape[K] extends ObjectConstructor
          ? K extends keyof OpenParts
            ? OpenParts[K] & Open
            : Open
          : Shaped<Shape[K], Open>;
      };

export type SpecFunction = (input: unknown, second: unknown) => unknown;

interface OpenParts {
  inputSchema: Schema;
  migrate: Migration;
  budget: Budget;
}

/** Hands out a spec's functions, once it is sure that the spec still has the shape that was compiled. */
export function bind<const Shape extends object>(spec: unknown, shape: Shape): Shaped<Shape> {
  compare(shape, spec, []);
  return spec as Shaped<Shape>;
}

function compare(built: unknown, found: unknown, path: string[]): void {
  const isObject = typeof built === "object" && built;
  const differs = isObject
    ? typeof found !== "object" || !found || Array.isArray(built) !== Array.isArray(found)
    : built === Function
      ? typeof found !== "function"
      : built !== found;
  if (differs) {
    const where = path.length > 0 ? ` at ${path.join(".")}` : "";
    throw new GraphError("stale", `The spec has changed${where} since this module was generated; run graphc build`);
  }
  if (!isObject) return;
  for (const key of Object.keys({ ...built, ...(found as object) })) {
    const own = (object: unknown): unknown =>
      Object.hasOwn(object as object, key) ? (object as Values)[key] : undefined;
    if (own(built) !== Object || !Object.hasOwn(found as object, key)) compare(own(built), own(found), [...path, key]);
  }
}
