// The usage of a call on Temporal, which its workers share. It is sealed, so they change it by compare-and-swap.
import { stored } from "../../saving/storage.js";
import type { Postgres } from "./database.js";

const LEDGER_TABLES = {
  graphc_ledgers:
    "call text PRIMARY KEY REFERENCES graphc_calls ON DELETE CASCADE, version integer NOT NULL, data bytea NOT NULL",
};

export interface LedgerRow {
  /** 0, with no `data`, before the first write. */
  version: number;
  data: Uint8Array | null;
  /** Of the call. */
  turn: number;
  ended: boolean;
  /** The database's clock in milliseconds, so that the workers' own need not agree. */
  now: number;
}

const READ = `
  SELECT coalesce(version, 0) AS version, l.data, turn, ended,
    (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now
  FROM graphc_calls c LEFT JOIN graphc_ledgers l ON call = id WHERE id = $1`;

const SWAP = `
  INSERT INTO graphc_ledgers SELECT id, $2::integer + 1, $3::bytea FROM graphc_calls WHERE id = $1 AND NOT ended
  ON CONFLICT (call) DO UPDATE SET version = $2 + 1, data = $3 WHERE graphc_ledgers.version = $2 RETURNING 1`;

export class LedgerTable {
  private readonly db: Postgres;
  private preparing: Promise<void> | undefined;

  constructor(db: Postgres) {
    this.db = db;
  }

  /** Makes the table if need be. It tries again after a failure. */
  prepare(): Promise<void> {
    return (this.preparing ??= stored("make the table for usage", () => this.db.prepare(LEDGER_TABLES)).catch(
      (error: unknown) => {
        this.preparing = undefined;
        throw error;
      },
    ));
  }

  private async query<T>(sql: string, ...values: unknown[]): Promise<T[]> {
    await this.prepare();
    return stored("keep the usage of a run", () => this.db.query<T>(sql, ...values));
  }

  /** Nothing if there is no such call. */
  async read(call: string): Promise<LedgerRow | undefined> {
    return (await this.query<LedgerRow>(READ, call))[0];
  }

  /** Writes the version that follows `version`, unless another has, or the call has ended. */
  async swap(call: string, version: number, data: Uint8Array): Promise<boolean> {
    return (await this.query(SWAP, call, version, data)).length > 0;
  }
}
