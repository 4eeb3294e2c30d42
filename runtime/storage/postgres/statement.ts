import { bytes } from "./database.js";

/** Builds one statement of several parts, so that they are one transaction and one round trip. */
export class Statement {
  readonly values: unknown[];
  private readonly parts: string[] = [];

  /** `values` are those of the parts that number their own. */
  constructor(...values: unknown[]) {
    this.values = values;
  }

  /** Gives the placeholder for a value. */
  value(value: unknown, type: string): string {
    return `$${this.values.push(value)}::${type}`;
  }

  bytes(value: string | Uint8Array | undefined): string {
    return this.value(value === undefined ? null : bytes(value), "bytea");
  }

  /** The columns of some items, as a table named `given`. */
  table<T>(items: readonly T[], types: { [K in keyof T]?: "bytea" | "bigint" }): string {
    const columns = Object.entries(types).map(([key, type]) => {
      const column = items.map((item) => item[key as keyof T] as string | Uint8Array);
      return this.value(type === "bytea" ? column.map(bytes) : column, `${type as string}[]`);
    });
    return `unnest(${columns.join(", ")}) AS given (${Object.keys(types).join(", ")})`;
  }

  /** Adds a part, as `name AS (…)`. */
  with(part: string): void {
    this.parts.push(part);
  }

  /** The arguments of a query that ends in `last`. */
  ending(last: string): [sql: string, ...values: unknown[]] {
    return [`WITH ${this.parts.join(",\n")}\n${last}`, ...this.values];
  }
}
