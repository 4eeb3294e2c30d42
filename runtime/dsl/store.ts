// Memory across threads: values under a namespace and a key.

/**
 * By key of the value: what it must equal, or operators such as `{ $gte: 3 }`. Every entry must hold. `$or` and `$and`
 * each take a list of filters.
 */
export type Filter = Readonly<Record<string, unknown>>;

export type Namespace = readonly string[];

export interface Item<T = unknown> {
  namespace: string[];
  key: string;
  value: T;
  createdAt: Date;
  updatedAt: Date;
  /** In a search with a query: the cosine similarity, from -1 to 1. */
  score?: number;
}

export interface SearchOptions {
  filter?: Filter | undefined;
  /** Orders the items by meaning, nearest first. Without it they come by namespace and key. */
  query?: string | undefined;
  /** 10 by default. */
  limit?: number | undefined;
  offset?: number | undefined;
}

export interface Store {
  get<T = unknown>(namespace: Namespace, key: string): Promise<Item<T> | undefined>;
  put(namespace: Namespace, key: string, value: unknown): Promise<void>;
  delete(namespace: Namespace, key: string): Promise<void>;
  /** The namespaces that hold an item and start with the whole parts of `prefix`. */
  listNamespaces(prefix?: Namespace): Promise<string[][]>;
  search<T = unknown>(prefix: Namespace, options?: SearchOptions): Promise<Item<T>[]>;
  close(): Promise<void>;
}
