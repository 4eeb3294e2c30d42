// Puts a user's names into source text so that they stay text.
import { END, START, type Shape } from "../graph/graph.js";
import type { Integration } from "../graph/integration.js";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** A string literal that is also safe in a line comment. */
export function literal(text: string): string {
  return JSON.stringify(text).replace(
    /[\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16)}`,
  );
}

/** A key in an object literal or a type. A plain `__proto__` would set the prototype. */
export function key(name: string): string {
  return name === "__proto__" ? `[${literal(name)}]` : IDENTIFIER.test(name) ? name : literal(name);
}

export function member(object: string, name: string): string {
  return IDENTIFIER.test(name) && name !== "__proto__" ? `${object}.${name}` : `${object}[${literal(name)}]`;
}

export function list(items: readonly string[]): string {
  return `[${items.join(", ")}]`;
}

export function namesOf(all: readonly { name: string }[]): string {
  return list(all.map(({ name }) => literal(name)));
}

export function object(entries: readonly (readonly [string, string])[]): string {
  return `{ ${entries.map(([name, value]) => `${key(name)}: ${value}`).join(", ")} }`;
}

/** Plain data. TypeScript widens a literal under a key such as `toString`, which every object inherits. */
export function dataText(data: unknown, string: (text: string) => string): string {
  if (typeof data === "string") return string(data);
  if (typeof data !== "object" || data === null) return String(data);
  if (Array.isArray(data)) return list(data.map((item) => dataText(item, string)));
  return object(
    Object.entries(data).map(([name, part]) => [
      name,
      dataText(part, string) + (name in Object.prototype ? " as const" : ""),
    ]),
  );
}

export function union(types: readonly string[]): string {
  return [...new Set(types)].join(" | ") || "never";
}

/** A `switch` whose cases each end the function. Cases with one body share it. */
export function switchOn(
  subject: string,
  cases: readonly (readonly [label: string, body: string])[],
  otherwise?: string,
): string {
  const lines = cases.map(
    ([label, body], index) => `case ${label}:${cases[index + 1]?.[1] === body ? "" : ` ${body}`}`,
  );
  return `switch (${subject}) {\n${[...lines, ...(otherwise ? [`default: ${otherwise}`] : [])].join("\n")}\n}`;
}

/** Tracks what a module's text uses, and gives each import a name that nothing else has. */
export class Names {
  private readonly taken = new Set(
    "Date Error Float32Array Float64Array Function Map Object Partial Pick Readonly ReadonlyMap ReadonlySet Record RegExp Required Set URL ArrayBuffer Uint8Array spec graph bounds cost budget".split(
      " ",
    ),
  );
  private readonly imports = new Map<string, Map<string, { local: string; isType: boolean }>>();

  /** The modules whose types are imported together, each with the name that they go by. */
  private readonly namespaces = new Map<string, string>();

  claim(wanted: string): string {
    let name = wanted;
    for (let suffix = 2; this.taken.has(name); suffix++) name = `${wanted}${suffix}`;
    this.taken.add(name);
    return name;
  }

  import(from: string, name: string, isType: boolean): string {
    const names = this.imports.get(from) ?? new Map<string, { local: string; isType: boolean }>();
    this.imports.set(from, names);
    if (!names.has(name))
      names.set(name, { local: this.claim(isType || !from.startsWith(".") ? name : "calledSpec"), isType });
    return names.get(name)!.local;
  }

  runtime(name: string): string {
    return this.import(RUNTIME, name, false);
  }

  runtimeType(name: string): string {
    return this.typeIn(RUNTIME, "graphc", name);
  }

  libraryType({ runtime, option }: Integration, name: string): string {
    return this.typeIn(runtime, option.name, name);
  }

  private typeIn(from: string, namespace: string, name: string): string {
    if (!this.namespaces.has(from)) this.namespaces.set(from, this.claim(namespace));
    return `${this.namespaces.get(from)}.${name}`;
  }

  /** A node's name, or the constant for the start or the end. */
  target(name: string): string {
    return name === END ? this.runtime("END") : name === START ? this.runtime("START") : literal(name);
  }

  /** The import statements, with `spec` as the default export of `specModule`. */
  statements(specModule: string): string[] {
    const modules = [...new Set([...this.imports.keys(), specModule])];
    const rank = (from: string): string => `${from.startsWith(".") ? 1 : 0}${from}`;
    const namespaces = [...this.namespaces].map(([from, local]) => `import type * as ${local} from ${literal(from)};`);
    const named = modules
      .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
      .map((from) => {
        const names = [...(this.imports.get(from) ?? [])].sort(
          ([a, x], [b, y]) => Number(x.isType) - Number(y.isType) || (a.toLowerCase() < b.toLowerCase() ? -1 : 1),
        );
        // `import { type A }` would still load the module, and `import type` does not.
        const onlyTypes = from !== specModule && names.every(([, { isType }]) => isType);
        const parts = names.map(
          ([name, { local, isType }]) =>
            `${isType && !onlyTypes ? "type " : ""}${name}${local === name ? "" : ` as ${local}`}`,
        );
        const clauses = [from === specModule && "spec", parts.length > 0 && `{ ${parts.join(", ")} }`].filter(Boolean);
        return `import ${onlyTypes ? "type " : ""}${clauses.join(", ")} from ${literal(from)};`;
      });
    return [...namespaces.sort(), ...named];
  }
}

const RUNTIME = "graphc/runtime";

export function shapeText(shape: Shape, names: Names): string {
  if (typeof shape === "string") return shape === END ? names.target(shape) : literal(shape);
  if (typeof shape !== "object" || shape === null) return String(shape);
  if ("is" in shape) return shape.is === "function" ? "Function" : "Object";
  if ("items" in shape) return list(shape.items.map((item) => shapeText(item, names)));
  return object(shape.entries.map(([name, part]) => [name, shapeText(part, names)]));
}
