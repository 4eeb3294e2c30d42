import { invalidInput, show } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import type { Item, Namespace, Store } from "../dsl/store.js";
import { Codec } from "../saving/codec.js";
import { Envelope } from "../saving/envelope.js";
import { checkLength, escapeName, unescapeName } from "../saving/names.js";
import { refuseOthers, refuseUnknown, stored, type SavingOptions } from "../saving/storage.js";
import { Embedder, type Embed } from "./embedder.js";
import { matcherOf } from "./filter.js";
import type { ItemStorage } from "./storage.js";

export interface StoreOptions extends SavingOptions {
  /** Turns texts into vectors, for a search by meaning. */
  embed?: Embed | undefined;
}

/** What a row holds. */
type Saved = { value: Json; created: number; updated: number; vector: string | null };

const PAGE = 256;
/** Ends each part of a namespace. No escaped name has it, and it sorts before all that one can have. */
const SEPARATOR = "\u001f";

function pathOf(namespace: Namespace): string {
  if (!Array.isArray(namespace)) throw invalidInput(`A namespace must be a list of strings, and is ${show(namespace)}`);
  return checkLength(
    Array.from(namespace, (part) => escapeName(part, "Each part of a namespace") + SEPARATOR).join(""),
    "A namespace",
  );
}

function namespaceOf(path: string): string[] {
  return path.split(SEPARATOR).slice(0, -1).map(unescapeName);
}

/** The first text that sorts after every path with this prefix. */
function endOf(prefix: string): string | undefined {
  return prefix === "" ? undefined : `${prefix.slice(0, -1)} `;
}

function nameOf(key: string): string {
  return checkLength(escapeName(key, "A key"), "A key");
}

/** A store on any storage. Filters and vectors are worked out here, so no part of them reaches a query. */
export function createStore(storage: ItemStorage, options: StoreOptions = {}): Store {
  refuseUnknown(options, ["embed"]);
  const codec = new Codec(options.classes);
  const envelope = new Envelope(options.key);
  const embedder = options.embed === undefined ? undefined : new Embedder(options.embed);
  const open = async (path: string, name: string, data: Uint8Array): Promise<{ item: Item<never>; saved: Saved }> => {
    const [namespace, key] = [namespaceOf(path), unescapeName(name)];
    const saved = (await envelope.open(
      data,
      path + name,
      `The item ${show(key)} in ${JSON.stringify(namespace)}`,
    )) as Saved;
    const value = codec.decode(saved.value) as never;
    return {
      saved,
      item: { namespace, key, value, createdAt: new Date(saved.created), updatedAt: new Date(saved.updated) },
    };
  };
  const read = (path: string, name: string): Promise<Uint8Array | undefined> =>
    stored("read an item", () => storage.get(path, name));

  async function* scan(prefix: string): AsyncGenerator<Awaited<ReturnType<typeof open>>, void> {
    for (let from: [string, string] | undefined; ;) {
      const rows = await stored("search the items", () => storage.scan(prefix, endOf(prefix), from, PAGE));
      for (const { path, name, data } of rows) yield open(path, name, data);
      if (rows.length < PAGE) return;
      from = [rows.at(-1)!.path, rows.at(-1)!.name];
    }
  }

  return {
    async get(namespace, key) {
      const [path, name] = [pathOf(namespace), nameOf(key)];
      const data = await read(path, name);
      return data && (await open(path, name, data)).item;
    },
    async put(namespace, key, given) {
      const [path, name] = [pathOf(namespace), nameOf(key)];
      const value = codec.encode(given, "value");
      const vector = embedder ? (await embedder.ofValues([value]))[0]! : null;
      const [old, updated] = [await read(path, name), Date.now()];
      // An item that cannot be opened, as with the wrong key, is not replaced. It can still be deleted.
      const created = old
        ? ((await envelope.open(old, path + name, `The item ${show(key)}`)) as Saved).created
        : updated;
      const data = await envelope.seal(
        JSON.stringify({ value, created, updated, vector } satisfies Saved),
        path + name,
      );
      await stored("save an item", () => storage.put(path, name, data));
    },
    async delete(namespace, key) {
      const [path, name] = [pathOf(namespace), nameOf(key)];
      await stored("delete an item", () => storage.delete(path, name));
    },
    async listNamespaces(prefix = []) {
      const path = pathOf(prefix);
      return (await stored("list the namespaces", () => storage.paths(path, endOf(path)))).map(namespaceOf);
    },
    async search(prefix, searching = {}) {
      // A misspelt `filter` would give items that the caller meant to leave out.
      refuseOthers(searching, ["filter", "query", "limit", "offset"]);
      const { filter, query, limit = 10, offset = 0 } = searching;
      if (query !== undefined && typeof query !== "string")
        throw invalidInput(`A query must be a string, and is ${show(query)}`);
      if (![limit, offset].every((count) => count === Infinity || (Number.isInteger(count) && count >= 0))) {
        throw invalidInput("limit and offset must be whole numbers from 0");
      }
      if (query !== undefined && !embedder)
        throw invalidInput("A search with a query needs a store that was given `embed`");
      const matches = matcherOf(filter, codec);
      const found = [];
      for await (const one of scan(pathOf(prefix))) {
        if (matches(one.item.value)) found.push(one);
        if (query === undefined && found.length >= offset + limit) break;
      }
      const items = found.map(({ item }) => item);
      if (query === undefined) return items.slice(offset, offset + limit);
      const scores = await embedder!.scores(
        query,
        found.map(({ saved }) => saved),
      );
      return items
        .map((item, at) => ({ ...item, score: scores[at]! }))
        .sort((a, b) => b.score - a.score)
        .slice(offset, offset + limit);
    },
    close: () => stored("close", () => storage.close()),
  };
}
