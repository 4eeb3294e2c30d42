// The driver's `query_timeout` only stops waiting. The statement goes on, and a claim that was reported as failed could
// take its lease minutes later. So the server is given a slightly shorter limit of its own.
import type { Pool } from "./pool.js";

/** The server's share of the driver's time. The rest is for its refusal to arrive. */
const SHARE = 0.9;
const LONGEST_MS = 0x7fff_ffff;

interface PoolClient extends Pool {
  /** The id that the other end gave at the start. A pooler makes one up. */
  processID?: number;
  connectionParameters?: { query_timeout?: unknown };
  on(event: "error", listener: () => void): unknown;
  off(event: "error", listener: () => void): unknown;
  release(isBroken?: boolean): void;
}

interface DriverPool extends Pool {
  totalCount: number;
  connect(): Promise<PoolClient>;
}

const SESSION = "SELECT pg_backend_pid() AS pid, setting FROM pg_settings WHERE name = 'statement_timeout'";

/** `isOwn` says that no one else uses the pool. What is no `pg.Pool` has no connections to set a limit on. */
export function stoppingOnServer(given: Pool, isOwn: boolean): Pool {
  const pool = given as DriverPool;
  if (typeof pool.connect !== "function" || typeof pool.totalCount !== "number") return given;
  const senders = new WeakMap<PoolClient, Pool>();
  let hasNoTimeout = false;
  return {
    async query(sql, values) {
      if (hasNoTimeout) return pool.query(sql, values);
      const client = await pool.connect();
      // A connection that drops fails its query too. With no listener, it would end the process.
      const ignore = (): void => {};
      client.on("error", ignore);
      let isBroken = true;
      try {
        const ms = Number(client.connectionParameters?.query_timeout);
        hasNoTimeout = !(ms > 0);
        if (!senders.has(client)) senders.set(client, hasNoTimeout ? client : await limited(client, ms, isOwn));
        const result = await senders.get(client)!.query(sql, values);
        isBroken = false;
        return result;
      } finally {
        // Ending the connection rolls back what it has begun.
        client.release(isBroken);
        client.off("error", ignore);
      }
    },
  };
}

async function limited(client: PoolClient, driverMs: number, isOwn: boolean): Promise<Pool> {
  const ms = Math.min(Math.ceil(driverMs * SHARE), LONGEST_MS);
  const { pid, setting } = (await client.query(SESSION)).rows[0] as { pid: number; setting: string };
  if (Number(setting) > 0 && Number(setting) < driverMs) return client;
  if (isOwn && Number(pid) === client.processID) {
    await client.query(`SET statement_timeout = ${ms}`);
    return client;
  }
  // Others use this session too, through the pool or a pooler, so the limit must end with the transaction. The second
  // one frees its locks if this process freezes before the commit.
  const begin = `BEGIN; SET LOCAL statement_timeout = ${ms}; SET LOCAL idle_in_transaction_session_timeout = ${ms}`;
  return {
    async query(sql, values) {
      await client.query(begin);
      const result = await client.query(sql, values);
      await client.query("COMMIT");
      return result;
    },
  };
}
