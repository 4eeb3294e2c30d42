// Turns values into JSON and back with no loss. The JSON keeps the shape of the value, so two versions can be compared
// part by part. What JSON lacks becomes `{ $: tag, v: … }`, and an object of the user's with a `$` key is wrapped too,
// so no data can pass for a tag.
import { GraphError, invalidInput, messageOf, show } from "../dsl/errors.js";
import type { Class, Json, SavedClass } from "../dsl/saved.js";
import { hidesState } from "../engine/copy.js";
import { fromBase64, toBase64 } from "./bytes.js";
import { SizeLimit, TooLarge } from "./size-limit.js";

const BINARY = [
  "Int8Array",
  "Uint8Array",
  "Uint8ClampedArray",
  "Int16Array",
  "Uint16Array",
  "Int32Array",
  "Uint32Array",
  "Float16Array",
  "Float32Array",
  "Float64Array",
  "BigInt64Array",
  "BigUint64Array",
  "DataView",
  "Buffer",
];
const globals = globalThis as unknown as Record<string, (new (buffer: ArrayBuffer) => ArrayBufferView) | undefined>;

/** Well within the stack, so that what has been saved can also be compared and loaded. */
const DEEPEST = 500;

/** The name of a built-in class. Identity would miss those of another realm, as Node's own are under Jest. */
function builtInName(prototype: object): string | undefined {
  if (prototype === Object.prototype) return "Object";
  if (prototype === Array.prototype) return "Array";
  if (prototype === globals.Buffer?.prototype) return "Buffer";
  const type: unknown = prototype.constructor;
  const isBuiltIn =
    typeof type === "function" && type.prototype === prototype && /\{\s*\[native code\]\s*\}$/.test(String(type));
  return isBuiltIn ? type.name : undefined;
}

/** Collects the path to the value as it unwinds. */
class Unsaveable extends Error {
  path = "";

  /** A getter or a class's `save` can throw anything. */
  static from(error: unknown): Unsaveable {
    return error instanceof Unsaveable ? error : new Unsaveable(messageOf(error), { cause: error });
  }
}

export class Codec {
  private readonly byPrototype = new Map<unknown, SavedClass>();
  private readonly byName = new Map<string, SavedClass>();
  private readonly extended = new WeakMap<readonly SavedClass[], Codec>();
  private readonly given: readonly (Class | SavedClass)[];

  constructor(classes: readonly (Class | SavedClass)[] = []) {
    this.given = classes;
    if (!Array.isArray(classes as unknown)) throw invalidInput(`\`classes\` must be a list, and is ${show(classes)}`);
    for (const entry of classes) {
      const saved: SavedClass = typeof entry === "function" ? { name: entry.name, type: entry } : entry;
      if (typeof saved?.type !== "function" || !saved.type.prototype)
        throw invalidInput(`Each of \`classes\` must be a class or { name, type }, and one is ${show(entry)}`);
      const refuse = (problem: string): never => {
        throw invalidInput(`The class ${JSON.stringify(saved.name)} ${problem}`);
      };
      if (typeof saved.name !== "string" || !saved.name || (this.byName.get(saved.name) ?? saved).type !== saved.type)
        refuse("needs a name of its own");
      if (!saved.save !== !saved.load) refuse("needs both save and load, or neither");
      if (!saved.save && hidesState(saved.type))
        refuse("has private state, so register it as { name, type, save, load }");
      this.byName.set(saved.name, saved);
      this.byPrototype.set(saved.type.prototype, saved);
    }
  }

  with(classes: readonly SavedClass[] | undefined): Codec {
    if (!classes) return this;
    if (!this.extended.has(classes)) this.extended.set(classes, new Codec([...classes, ...this.given]));
    return this.extended.get(classes)!;
  }

  /**
   * `where` starts the path in the message of an `unsaveable` error. Parts of the result may be shared, so do not change it.
   * `size` has counted the rest of a value of which this is a part.
   */
  encode(value: unknown, where: string, size = new SizeLimit()): Json {
    try {
      return this.write(value, new Set(), size);
    } catch (error) {
      if (error instanceof TooLarge) throw new GraphError("unsaveable", `${where} cannot be saved: ${error.message}`);
      const { path, message, cause } = Unsaveable.from(error);
      throw new GraphError(
        "unsaveable",
        `${where}${path} cannot be saved: ${message}`,
        cause === undefined ? {} : { cause },
      );
    } finally {
      size.forgetObjects();
    }
  }

  private write(value: unknown, open: Set<object>, size: SizeLimit): Json {
    size.add(value);
    switch (typeof value) {
      case "string":
      case "boolean":
        return value;
      case "number":
        return Number.isFinite(value) && !Object.is(value, -0)
          ? value
          : { $: "number", v: value === 0 ? "-0" : String(value) };
      case "undefined":
        return { $: "undefined" };
      case "bigint":
        return { $: "bigint", v: String(value) };
      case "object": {
        if (value === null) return null;
        if (open.has(value)) throw new Unsaveable("it contains itself");
        if (open.size >= DEEPEST) throw new Unsaveable(`it is nested more than ${DEEPEST} deep`);
        open.add(value);
        const json = size.object(value, open.size, () => this.writeObject(value, open, size));
        open.delete(value);
        return json;
      }
      default:
        throw new Unsaveable(`it is a ${typeof value}`);
    }
  }

  private writeObject(value: object, open: Set<object>, size: SizeLimit): Json {
    const part = (item: unknown, key: string | number): Json => {
      try {
        return this.write(item, open, size);
      } catch (error) {
        if (error instanceof TooLarge) throw error;
        const fault = Unsaveable.from(error);
        fault.path = pathStep(key) + fault.path;
        throw fault;
      }
    };
    const property = (item: unknown, key: string): Json => {
      size.add(key);
      return part(item, key);
    };
    const entries = (): Json[] => Object.entries(value).map(([key, item]) => [key, property(item, key)]);
    const prototype = Object.getPrototypeOf(value) as object | null;
    const listed = this.byPrototype.get(prototype);
    const kind = listed ? undefined : prototype === null ? "Object" : builtInName(prototype);
    const registered = listed ?? (kind ? undefined : [...this.byName.values()].find((one) => one.matches?.(value)));
    if (registered)
      return {
        $: "class",
        n: registered.name,
        v: this.write(registered.save ? registered.save(value) : { ...value }, open, size),
      };

    // Node marks each promise with symbols once async hooks are on, as they are under LangChain.
    if (
      kind &&
      kind !== "Promise" &&
      Object.getOwnPropertySymbols(value).some((key) => Object.prototype.propertyIsEnumerable.call(value, key))
    )
      throw new Unsaveable("it has a symbol as a key");
    if (kind === "Object") {
      if (prototype === null) return { $: "bare", v: entries() };
      if (Object.hasOwn(value, "$") || Object.hasOwn(value, "__proto__")) return { $: "object", v: entries() };
      const json: Record<string, Json> = {};
      for (const key of Object.keys(value)) json[key] = property((value as Record<string, unknown>)[key], key);
      return json;
    }
    if (kind === "Array") {
      const list = value as unknown[];
      const isPlain = Object.values(list).length === list.length && list.findIndex((_, at) => !(at in list)) < 0;
      return isPlain ? list.map(part) : { $: "array", n: list.length, v: entries() };
    }
    if (kind && ["Date", "Set", "Map", "ArrayBuffer"].includes(kind)) {
      const [extra] = Object.keys(value);
      if (extra !== undefined) throw new Unsaveable(`it is a ${kind} with the added property ${show(extra)}`);
    }
    if (kind === "Date") return { $: "Date", v: part((value as Date).getTime(), "") };
    if (kind === "Set") return { $: "Set", v: [...(value as Set<unknown>)].map(part) };
    if (kind === "Map") {
      return {
        $: "Map",
        v: [...(value as Map<unknown, unknown>)].map(([key, item], at) => [
          part(key, at),
          part(item, typeof key === "string" ? key : at),
        ]),
      };
    }
    const base64 = (bytes: Uint8Array): string => {
      size.addBytes((bytes.length * 4) / 3);
      return toBase64(bytes);
    };
    if (kind === "ArrayBuffer") return { $: "ArrayBuffer", v: base64(new Uint8Array(value as ArrayBuffer)) };
    if (kind && BINARY.includes(kind) && ArrayBuffer.isView(value))
      return { $: kind, v: base64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
    throw new Unsaveable(
      `it is an instance of ${(value.constructor as Class | undefined)?.name || "a class"}, which is not among the checkpointer's \`classes\``,
    );
  }

  readonly decode = (json: Json): unknown => this.decodeWith(json, this.decode);

  /** `part` decodes what a list, a record, a `Map` or a `Set` holds. */
  decodeWith(json: Json, part: (json: Json) => unknown): unknown {
    if (typeof json !== "object" || json === null) return json;
    if (Array.isArray(json)) return json.map(part);
    if (json.$ === undefined || !Object.hasOwn(json, "$")) {
      // A spread defines each key, so none of these assignments can set the prototype.
      const object: Record<string, unknown> = { ...json };
      for (const key in json) {
        const item = json[key];
        if (typeof item === "object" && item !== null && Object.hasOwn(json, key)) object[key] = part(item);
      }
      return object;
    }
    // A class's `load` may change what it is given, so that is never shared.
    if (json.$ === "class") return this.instance(json.n as string, this.decode(json.v ?? null));
    return this.tagged(json as { $: string }, part);
  }

  private tagged(json: { $: string; n?: number; v?: Json }, part: (json: Json) => unknown): unknown {
    const { $: tag, n: length, v: content = null } = json;
    const pairs = (): [string, unknown][] => part(content) as [string, unknown][];
    switch (tag) {
      case "undefined":
        return undefined;
      case "number":
        return Number(content);
      case "bigint":
        return BigInt(content as string);
      case "object":
        return Object.fromEntries(pairs());
      case "bare":
        return fill(Object.create(null) as object, pairs());
      case "array":
        return fill(Object.assign([], { length }), pairs());
      case "Date":
        return new Date(this.decode(content) as number);
      case "Set":
        return new Set(pairs());
      case "Map":
        return new Map(pairs());
      case "ArrayBuffer":
        return fromBase64(content as string).buffer;
      default:
        return binaryOf(tag, content as string);
    }
  }

  knows(name: string): boolean {
    return this.byName.has(name);
  }

  protected instance(name: string, saved: unknown): object {
    const registered = this.byName.get(name);
    if (!registered)
      throw new GraphError(
        "thread-mismatch",
        `What was saved holds an instance of ${JSON.stringify(name)}, which is not among the \`classes\``,
      );
    try {
      return registered.load
        ? registered.load(saved as never)
        : fill(Object.create(registered.type.prototype as object) as object, Object.entries(saved as object));
    } catch (cause) {
      throw new GraphError(
        "thread-mismatch",
        `A saved instance of ${show(name)} cannot be loaded: ${messageOf(cause)}`,
        { cause },
      );
    }
  }
}

function binaryOf(tag: string, base64: string): unknown {
  if (tag === "Buffer") {
    const bytes = fromBase64(base64);
    return (globalThis as { Buffer?: { from(bytes: Uint8Array): unknown } }).Buffer?.from(bytes) ?? bytes;
  }
  const View = BINARY.includes(tag) ? globals[tag] : undefined;
  if (!View) throw new GraphError("storage", `What was saved holds a value of the unknown type ${JSON.stringify(tag)}`);
  return new View(fromBase64(base64).buffer);
}

/** Defines each key, where assigning could run a setter or set the prototype. */
function fill<T extends object>(target: T, entries: readonly [string, unknown][]): T {
  for (const [key, value] of entries)
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  return target;
}

export function pathStep(key: string | number): string {
  return typeof key === "string" && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}
