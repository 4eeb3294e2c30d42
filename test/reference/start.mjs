// LangGraph's reference server, as a process of its own on a free port of loopback.
import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/**
 * `graphs` has a "FILE:EXPORT" for each name. A file must lie in this folder, so that it shares the server's LangGraph.
 * @param {Record<string, string>} graphs
 * @returns {Promise<{ url: string, pid: number, stop: () => Promise<void> }>}
 */
export async function startReference(graphs, { workers = 10 } = {}) {
  // The server saves its threads in its working folder.
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-reference-"));
  // Only the command line sends analytics, and it is not used. With no key or address handed down, there are no traces either.
  const env = {
    PATH: process.env.PATH,
    LOG_LEVEL: "error",
    LANGSMITH_TRACING: "false",
    LANGGRAPH_CLI_NO_ANALYTICS: "1",
  };
  const file = fileURLToPath(new URL("./server.mjs", import.meta.url));
  const child = fork(file, [JSON.stringify({ graphs, nWorkers: workers })], {
    cwd,
    env,
    execArgv: [],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let errors = "";
  child.stderr.on("data", (data) => (errors = (errors + data).slice(-4000)));
  const closed = once(child, "close").then(() => fs.rmSync(cwd, { recursive: true, force: true }));
  const [host] = await Promise.race([
    once(child, "message"),
    closed.then(() => Promise.reject(new Error(`The reference server has exited: ${errors}`))),
  ]);
  return { url: `http://${host}`, pid: child.pid, stop: () => (child.kill("SIGKILL"), closed) };
}
