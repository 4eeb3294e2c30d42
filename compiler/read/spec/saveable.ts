// Whether a checkpoint can hold the values of a type. It mirrors runtime/saving/codec.ts.
import type { Field } from "../../graph/graph.js";
import { isBinding, isType, ts, type Sources, type Type } from "../../typescript/index.js";
import type { ModelLibrary } from "../evaluate/index.js";

const WHOLE = /^(Date|ArrayBuffer|DataView|Buffer|(Big)?(Int|Uint|Float)\d+(Clamped)?Array)$/;
const CONTAINERS = /^(Readonly)?(Map|Set)$/;
const LISTS = /^(Readonly)?Array$/;
/** Past this, a type that unfolds without end is taken to be fine. */
const DEEPEST = 8;

/** The first part of a type that cannot be saved. `any` and `unknown` may hold anything, and are left to run time. */
export function unsaveablePart(sources: Sources, whole: Type, library: ModelLibrary | undefined): Field["unsaveable"] {
  const { checker } = sources;
  const seen = new Set<Type>();
  const first = (parts: readonly (readonly [Type, string])[], depth: number): Field["unsaveable"] => {
    for (const [type, path] of parts) {
      const found = seen.has(type) || depth > DEEPEST ? undefined : look(type, path, depth + 1);
      if (found) return found;
    }
    return undefined;
  };

  // `Readonly<Date>` and an interface that extends `Array` have a built-in's methods, which are no part of the value.
  const isOfSaveable = (declaration: ts.Declaration): boolean => {
    const owner = declaration.parent as ts.Node | undefined;
    if (!owner || !ts.isInterfaceDeclaration(owner) || !sources.isLibrary(declaration)) return false;
    return [WHOLE, CONTAINERS, LISTS].some((names) => names.test(owner.name.text));
  };

  const look = (type: Type, path: string, depth: number): Field["unsaveable"] => {
    seen.add(type);
    const at = { path: path.replace(/^\./, "") };
    if (isType(type, "symbol")) return { ...at, kind: "symbol" };
    // A branded string or number is only a string or a number.
    if (type.isIntersection() && type.types.some((part) => !isType(part, "object"))) return undefined;
    if (type.isUnionOrIntersection())
      return first(
        type.types.map((part) => [part, path]),
        depth,
      );
    if (!isType(type, "object")) return undefined;
    if (type.getCallSignatures().length + type.getConstructSignatures().length > 0) return { ...at, kind: "function" };

    const { symbol } = type;
    const isLibrary = symbol?.declarations?.some((declaration) => sources.isLibrary(declaration)) === true;
    if (isLibrary && WHOLE.test(symbol.name)) return undefined;
    if (checker.isArrayType(type) || checker.isTupleType(type) || (isLibrary && CONTAINERS.test(symbol.name))) {
      return first(
        checker.typeArgumentsOf(type).map((item) => [item, `${path}[]`]),
        depth,
      );
    }
    if (symbol && library?.savesClass?.(symbol)) return undefined;
    const isInstance = symbol && (isBinding(symbol, "Class") || (isLibrary && isBinding(symbol, "Variable")));
    if (isInstance && symbol.name !== "Object")
      return { ...at, kind: "instance", className: symbol.name, isClass: !isLibrary };
    const properties = type
      .getProperties()
      .filter(({ name, declarations }) => !name.startsWith("__@") && !declarations?.some(isOfSaveable));
    return first(
      [
        ...properties.map((property) => [checker.getTypeOfSymbol(property), `${path}.${property.name}`] as const),
        ...checker.getIndexInfosOfType(type).map((index) => [index.type, `${path}[]`] as const),
      ],
      depth,
    );
  };
  return first([[whole, ""]], 0);
}
