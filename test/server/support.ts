// Servers for tests: in this process on a free port, or as `graphc serve`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { createAdaptorServer } from "@hono/node-server";
import { createServer } from "graphc/server";
import { afterAll, vi } from "vitest";
import { CLI, temporaryFolder } from "../support/project.js";

const running: (() => Promise<unknown>)[] = [];
afterAll(() => Promise.all(running.splice(0).map((stop) => stop())));

/** The user is named by the header `x-user`. Those whose names start with `staff` are staff. */
export const auth = (request: Request) => {
  const id = request.headers.get("x-user");
  return id ? { id, isStaff: id.startsWith("staff") } : undefined;
};

/** Waits until `check` no longer throws. */
export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

/** A promise, with the function that resolves it. */
export function gate<T = void>() {
  let open!: (value: T) => void;
  return Object.assign(new Promise<T>((resolve) => (open = resolve)), { open });
}

/** On a new SQLite file, unless the options say otherwise. It is closed after the file's tests. */
export async function serve(options: any) {
  const lines: any[] = [];
  const database = options.checkpointer ? {} : { database: path.join(temporaryFolder(), "threads.db") };
  const server = createServer({ ...database, drainMs: 0, log: (line) => lines.push(line), ...options });
  await server.ready;
  const http: any = createAdaptorServer({ fetch: server.fetch, overrideGlobalObjects: false });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const close = async () => {
    await server.close();
    http.close().closeAllConnections();
  };
  running.push(close);
  return { url: `http://127.0.0.1:${http.address().port}`, lines, server, close };
}

/** `graphc serve` in a project that has been built, once it listens. */
export async function serveCommand(cwd: string, args: string[] = [], env: Record<string, string> = {}) {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(process.execPath, [CLI, "serve", ...port, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: "1", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "close");
  const kill = (signal: NodeJS.Signals = "SIGKILL") => (child.kill(signal), exited);
  running.push(kill);
  let errors = "";
  child.stderr.on("data", (data) => (errors += data));
  const lines: any[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (line.startsWith("serving ")) resolve(line.split(" at ").at(-1)!);
      else lines.push(line.startsWith("{") ? JSON.parse(line) : line);
    });
    void exited.then(([code]) => reject(new Error(`graphc serve has exited with ${code}: ${errors}`)));
  });
  return { url, lines, child, exited, kill, errors: () => errors };
}
