// Real processes that use a database, and what the tests of this folder share.
import { spawn, type ChildProcess } from "node:child_process";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import type { GraphError } from "graphc";
import pg from "pg";
import { afterEach } from "vitest";
import type { Backend } from "../support/backends.js";
import { writeFiles } from "../support/project.js";

export const DATABASES: Backend[] = ["sqlite", "postgres"];
export const NEWEST = Number.MAX_SAFE_INTEGER;

const PRELUDE = `
  import fs from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { createCheckpointer, resumeEach } from "graphc";
  const given = JSON.parse(process.argv[2]);
  const backend = await import("graphc/" + given.backend);
  const connect = () => backend[given.backend + "Storage"](given.address);
  const say = (line) => fs.writeSync(1, line + "\\n");
  const told = () => new Promise((resolve) => process.stdin.once("data", resolve));
  async function whenFree(call) {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (error.code !== "thread-busy") throw error;
        await sleep(2 + Math.random() * 20);
      }
    }
  }
`;

const running = new Set<ChildProcess>();
afterEach(() => running.forEach((child) => child.kill("SIGKILL")));

/** Writes a script into a project, and gives a function that starts it. `blocks` limits the size of its files. */
export function script(folder: string, name: string, body: string) {
  writeFiles(folder, { [`${name}.js`]: PRELUDE + body });
  return (given: { backend: Backend; address: string; [more: string]: unknown }, blocks?: number) => {
    const node = [process.execPath, path.join(folder, `${name}.js`), JSON.stringify(given)];
    const [command, ...args] = blocks ? ["sh", "-c", `ulimit -f ${blocks} && exec "$@"`, "sh", ...node] : node;
    const child = spawn(command!, args);
    running.add(child);
    let [output, errors] = ["", ""];
    child.stdout.on("data", (data) => (output += data));
    child.stderr.on("data", (data) => (errors += data));
    const ended = new Promise<number | string>((resolve) =>
      child.on("close", (code, signal) => {
        running.delete(child);
        resolve(signal ?? code!);
      }),
    );
    return {
      child,
      ended,
      tell: () => child.stdin.end("go\n"),
      said: (line: string) =>
        new Promise<void>((resolve, reject) => {
          const look = () => output.split("\n").includes(line) && resolve();
          child.stdout.on("data", look);
          look();
          void ended.then(() => reject(new Error(`The process ended before it said ${line}: ${output}${errors}`)));
        }),
      /** Its last line, as JSON. */
      async result() {
        if ((await ended) !== 0) throw new Error(`The process ended with ${await ended}: ${errors}`);
        return JSON.parse(output.trim().split("\n").at(-1)!);
      },
    };
  };
}

export function failure(call: Promise<unknown>) {
  return call.then(
    () => Promise.reject(new Error("The call succeeded")),
    (error: GraphError) => error,
  );
}

/** Whole numbers below a bound, the same ones for the same seed. */
export function seeded(seed: number) {
  return (below: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
}

/** Runs one statement behind graphc's back. Parameters are `$1`, `$2` and so on. */
export async function sql(backend: Backend, address: string, text: string, ...values: unknown[]): Promise<any[]> {
  if (backend === "sqlite") {
    const database = new DatabaseSync(address, { timeout: 60_000 });
    try {
      if (!text.startsWith("SELECT") && values.length === 0) database.exec(text);
      else return database.prepare(text.replaceAll("$", "?")).all(...values);
      return [];
    } finally {
      database.close();
    }
  }
  const client = new pg.Client(address);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}
