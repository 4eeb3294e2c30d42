// Reads the fields of a request. One that is wrong, unknown or not supported is refused by name.
import type { Context } from "hono";
import { show } from "../../dsl/errors.js";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { readBody } from "../../hosts/http/body.js";
import { badRequest, unsupported } from "../../hosts/http/errors.js";

export const LONGEST_PAGE = 1000;
const LARGEST_OFFSET = 10_000;
const LONGEST_JSON = 16_384;

/** A query has them as text. */
const FLAGS = new Map<unknown, boolean>([
  ...[true, "true", "1"].map((json) => [json, true] as const),
  ...[false, "false", "0"].map((json) => [json, false] as const),
]);

/** What clients send for an option that they do not use. */
export function isBlank(json: unknown): boolean {
  return json == null || (typeof json === "object" && Object.keys(json).length === 0);
}

/** `null` counts as absent. */
export class Fields {
  private readonly json: Values;
  private readonly path: string;
  private readonly unread: Set<string>;

  constructor(json: Values, path = "") {
    this.json = json;
    this.path = path;
    this.unread = new Set(Object.keys(json));
  }

  static async ofBody(c: Context): Promise<Fields> {
    return new Fields(await readBody(c));
  }

  /** Other keys of a query are let be, since proxies and `auth` have their own. */
  static ofQuery(c: Context): Fields {
    const entries = Object.entries(c.req.queries()).map(([key, all]) => [key, all.length === 1 ? all[0] : all]);
    return new Fields(Object.fromEntries(entries) as Values);
  }

  name(key: string): string {
    return this.path + key;
  }

  has(key: string): boolean {
    return Object.hasOwn(this.json, key);
  }

  /** As it was sent, `null` too. */
  any(key: string): unknown {
    this.unread.delete(key);
    return this.has(key) ? this.json[key] : undefined;
  }

  text(key: string): string | undefined {
    return this.checked(key, "text", (json) => typeof json === "string");
  }

  requiredText(key: string): string {
    return this.text(key) ?? this.missing(key);
  }

  missing(key: string): never {
    throw badRequest(this.name(key), "is required");
  }

  flag(key: string): boolean | undefined {
    return FLAGS.get(this.checked(key, "true or false", (json) => FLAGS.has(json)));
  }

  whole(key: string, least = 0, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const json = this.any(key) ?? undefined;
    const number = typeof json === "string" && /^\d{1,16}$/.test(json) ? Number(json) : json;
    if (number === undefined) return undefined;
    if (typeof number === "number" && Number.isInteger(number) && number >= least && number <= most) return number;
    throw badRequest(this.name(key), `must be a whole number from ${least} to ${most}`);
  }

  page(usual = 10): { limit: number; offset: number } {
    return {
      limit: this.whole("limit", 1, LONGEST_PAGE) ?? usual,
      offset: this.whole("offset", 0, LARGEST_OFFSET) ?? 0,
    };
  }

  oneOf<const T extends string>(key: string, choices: readonly T[]): T | undefined {
    const words = `one of ${choices.map((choice) => show(choice)).join(", ")}`;
    return this.checked(key, words, (json) => choices.includes(json as T));
  }

  list(key: string): unknown[] | undefined {
    const isList = (json: unknown): boolean => Array.isArray(json) && json.length <= LONGEST_PAGE;
    return this.checked(key, `a list of at most ${LONGEST_PAGE} items`, isList);
  }

  texts(key: string): string[] | undefined {
    return this.list(key)?.map((item, at) => {
      if (typeof item !== "string") throw badRequest(`${this.name(key)}[${at}]`, "must be text");
      return item;
    });
  }

  /** One text stands for a list of one. In a query, older clients send a list as its JSON. */
  someTexts(key: string): string[] | undefined {
    const json = this.any(key);
    if (typeof json !== "string") return this.texts(key);
    if (json.length > LONGEST_JSON) throw badRequest(this.name(key), `is longer than ${LONGEST_JSON} characters`);
    return /^\[.*\]$/.test(json) ? (json.match(/[^\s"[\],]+/g) ?? []) : [json];
  }

  record(key: string): Values | undefined {
    return this.checked(key, "an object", isUpdate);
  }

  /** For one that is kept with a run, or held against every item of a search. */
  shortRecord(key: string): Values | undefined {
    const json = this.record(key);
    if (JSON.stringify(json ?? {}).length <= LONGEST_JSON) return json;
    throw badRequest(this.name(key), `is longer than ${LONGEST_JSON} characters`);
  }

  inner(key: string): Fields {
    return new Fields(this.record(key) ?? {}, `${this.name(key)}.`);
  }

  /** Each item of a list of objects. */
  items(key: string): Fields[] | undefined {
    return this.list(key)?.map((item, at) => new Fields({ [`[${at}]`]: item }, this.name(key)).inner(`[${at}]`));
  }

  /** Refuses the field unless it is blank. */
  refuse(key: string, help?: string): void {
    if (!isBlank(this.any(key))) throw unsupported(this.name(key) + (help ? `; ${help}` : ""), this.name(key));
  }

  refuseRest(help: string): void {
    for (const key of this.unread) this.refuse(key, help);
  }

  /** Comes after the last field has been read. */
  end(): void {
    for (const key of this.unread) throw badRequest(this.name(key.slice(0, 100)), "is not a field of this request");
  }

  private checked<T>(key: string, words: string, fits: (json: unknown) => boolean): T | undefined {
    const json = this.any(key) ?? undefined;
    if (json !== undefined && !fits(json)) throw badRequest(this.name(key), `must be ${words}`);
    return json as T | undefined;
  }
}

/** Reads `select`, and gives a function that keeps only those keys. "values.x" keeps one field of a state. */
export function selection(fields: Fields, keys: readonly string[]): (whole: Values) => Values {
  const chosen = fields.someTexts("select");
  if (!chosen) return (whole) => whole;
  const isInner = (key: string): boolean => key.startsWith("values.") && keys.includes("values");
  if (chosen.some((key) => !keys.includes(key) && !isInner(key)))
    throw badRequest(fields.name("select"), `may list only ${keys.join(", ")}`);
  const only = (json: unknown, prefix: string): Values =>
    Object.fromEntries(Object.entries(json ?? {}).filter(([key]) => chosen.includes(prefix + key)));
  return (whole) => ({ ...(chosen.some(isInner) && { values: only(whole.values, "values.") }), ...only(whole, "") });
}
