import { byCodePoint } from "../../engine/order.js";
import { yielding } from "../../saving/yielding.js";
import type { ItemStorage } from "../../store/storage.js";
import type { Store } from "../../dsl/store.js";
import { createStore, type StoreOptions } from "../../store/store.js";

function memoryItems(): ItemStorage {
  const items = new Map<string, Map<string, Uint8Array>>();
  const paths = (low: string, high: string | undefined): string[] =>
    [...items.keys()]
      .filter((path) => byCodePoint(path, low) >= 0 && (high === undefined || byCodePoint(path, high) < 0))
      .sort(byCodePoint);
  return yielding<ItemStorage>({
    get: async (path, name) => items.get(path)?.get(name),
    async put(path, name, data) {
      items.set(path, (items.get(path) ?? new Map<string, Uint8Array>()).set(name, data));
    },
    async delete(path, name) {
      items.get(path)?.delete(name);
      if (items.get(path)?.size === 0) items.delete(path);
    },
    async scan(low, high, after, limit) {
      const rows = [];
      for (const path of paths(after?.[0] ?? low, high)) {
        const names = [...items.get(path)!.keys()].filter(
          (name) => path !== after?.[0] || byCodePoint(name, after[1]) > 0,
        );
        for (const name of names.sort(byCodePoint))
          if (rows.push({ path, name, data: items.get(path)!.get(name)! }) === limit) return rows;
      }
      return rows;
    },
    paths: async (low, high) => paths(low, high),
    async close() {},
  });
}

/** Keeps items for the life of the process. */
export function memoryStore(options?: StoreOptions): Store {
  return createStore(memoryItems(), options);
}
