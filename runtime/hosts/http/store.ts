// The store, as one user may use it.
import type { Item, Namespace, SearchOptions, Store } from "../../dsl/store.js";
import type { User } from "../runner/request.js";
import { unsupported } from "./errors.js";
import { Permits } from "./permits.js";
import type { Action, Service } from "./service.js";

/** A user's namespaces lie under `["users", id]`, which they do not see. With no `auth`, a client has the whole store. */
export function storeOf({ store, allow }: Service, user: User | undefined): Omit<Store, "close"> {
  if (!store) throw unsupported("the store on a server that has none");
  const home = user ? ["users", user.id] : [];
  const permitsAt = (namespace: Namespace): Permits =>
    new Permits(allow, user, { id: "", owner: user?.id, metadata: {}, graph: undefined, namespace });
  const inside = async (action: Action, namespace: Namespace): Promise<Namespace> => {
    await permitsAt(namespace).require(action);
    return [...home, ...namespace];
  };
  const outside = <T>(item: Item<T>): Item<T> => ({ ...item, namespace: item.namespace.slice(home.length) });
  return {
    async get<T>(namespace: Namespace, key: string) {
      const item = await store.get<T>(await inside("read", namespace), key);
      return item && outside(item);
    },
    put: async (namespace, key, value) => store.put(await inside("edit", namespace), key, value),
    delete: async (namespace, key) => store.delete(await inside("delete", namespace), key),
    async listNamespaces(prefix = []) {
      const all = (await store.listNamespaces(await inside("read", prefix))).map((one) => one.slice(home.length));
      return readable(all, (one) => one);
    },
    search: async <T>(prefix: Namespace, options?: SearchOptions) =>
      readable((await store.search<T>(await inside("read", prefix), options)).map(outside), (item) => item.namespace),
  };

  /** `allow` may keep a namespace from a user who may search the one around it. */
  async function readable<T>(found: T[], namespaceOf: (one: T) => Namespace): Promise<T[]> {
    const kept: T[] = [];
    for (const one of found) if (await permitsAt(namespaceOf(one)).may("read")) kept.push(one);
    return kept;
  }
}
