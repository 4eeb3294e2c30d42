/** What the queries that SQLite and PostgreSQL share need of either. A parameter is written `?`. */
export interface Sql {
  /** A column comes as the driver gives it, so read it with the functions below. */
  all(sql: string, ...values: (string | number | readonly string[])[]): Promise<Columns[]>;
  /** Follows a column, and tests that it is in the list that is the next parameter. */
  among: string;
  /** The time, as leases have it. */
  now: string;
}

export type Columns = Record<string, unknown>;

/** A `TextDecoder` would drop a U+FEFF at the start of a name, and so give another name. */
export function text(column: unknown): string {
  return typeof column === "string" ? column : Buffer.from(blob(column)).toString();
}

/** Anything but bytes is damage, and fails its checksum. */
export function blob(column: unknown): Uint8Array {
  return ArrayBuffer.isView(column)
    ? new Uint8Array(column.buffer, column.byteOffset, column.byteLength)
    : new Uint8Array();
}

export function unlessNull<T>(read: (column: unknown) => T, column: unknown): T | undefined {
  return column === null ? undefined : read(column);
}
