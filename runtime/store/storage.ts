interface ItemRow {
  path: string;
  name: string;
  data: Uint8Array;
}

/**
 * All that a database must do to be a store: bytes under a path and a name. Both are well-formed text with no NUL, and
 * are ordered by their UTF-8 bytes. A range of paths runs from `low` up to but not including `high`.
 */
export interface ItemStorage {
  get(path: string, name: string): Promise<Uint8Array | undefined>;
  put(path: string, name: string, data: Uint8Array): Promise<void>;
  delete(path: string, name: string): Promise<void>;
  /** At most `limit` rows of a range in order, from just past the row `after`. */
  scan(
    low: string,
    high: string | undefined,
    after: [path: string, name: string] | undefined,
    limit: number,
  ): Promise<ItemRow[]>;
  /** The paths of a range in order, each once. */
  paths(low: string, high: string | undefined): Promise<string[]>;
  close(): Promise<void>;
}
