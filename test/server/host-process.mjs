// A server that starts quickly, for tests that kill it. Its arguments are a project's folder, a database, a port and more options.
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { serve } from "@hono/node-server";
import { createServer } from "graphc/server";

const [folder, database, port, more] = process.argv.slice(2);
const { default: graph } = await import(pathToFileURL(path.join(folder, "generated/jobs.js")).href);
const options = JSON.parse(more);
const context = ({ user }) => ({
  user: user.id,
  work: (job) => (job.startsWith("poison") ? process.kill(process.pid, "SIGKILL") : setTimeout(options.workMs)),
  effect: (job, key) => fs.appendFileSync(options.effects, `${job} ${key}\n`),
});
const server = createServer({
  graphs: [graph],
  database,
  leaseMs: options.leaseMs,
  maxCrashes: options.maxCrashes,
  auth: (request) => ({ id: request.headers.get("x-user") }),
  log: (line) => line.event === "error" && console.error(JSON.stringify(line)),
  ...(options.temporal ? { temporal: options.temporal } : { context }),
});
await server.ready;
serve({ fetch: server.fetch, hostname: "127.0.0.1", port: Number(port) }, (address) => console.log(address.port));
