// A real PostgreSQL server for the tests, in a temporary folder on a free loopback port.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    /** The server's URL, with no database. Empty when its programs are not installed. */
    postgres: string;
  }
}

/** Debian keeps the server's programs off the path. */
function findPrograms() {
  const debian = "/usr/lib/postgresql";
  const versions = fs.existsSync(debian)
    ? fs.readdirSync(debian).map((version) => path.join(debian, version, "bin"))
    : [];
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), ...versions];
  return folders.find((folder) => ["initdb", "pg_ctl"].every((name) => fs.existsSync(path.join(folder, name))));
}

export function freePort() {
  return new Promise<number>((resolve) => {
    const server = net.createServer().listen(0, "127.0.0.1", () => {
      const { port } = server.address() as net.AddressInfo;
      server.close(() => resolve(port));
    });
  });
}

export async function startPostgres() {
  const programs = findPrograms();
  if (!programs) return undefined;
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-postgres-"));
  // PostgreSQL refuses to run as root.
  const asUser = process.getuid?.() === 0 ? ["runuser", "-u", "nobody", "--"] : [];
  if (asUser.length > 0) execFileSync("chown", ["nobody", folder]);
  const run = (name: string, ...args: string[]) => {
    const [command, ...rest] = [...asUser, path.join(programs, name), "-D", path.join(folder, "data"), ...args];
    execFileSync(command!, rest, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  };
  const port = await freePort();
  run("initdb", "--username=graphc", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300`;
  run("pg_ctl", "start", "--wait", "--log", path.join(folder, "log"), "-o", settings);
  return {
    url: `postgres://graphc@127.0.0.1:${port}`,
    stop() {
      run("pg_ctl", "stop", "--mode=immediate");
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

export default async function setup(project: TestProject) {
  const server = await startPostgres();
  if (!server && process.env.GRAPHC_NO_SKIP)
    throw new Error("PostgreSQL's initdb and pg_ctl were not found, and GRAPHC_NO_SKIP is set");
  if (!server) console.warn("Skipping the PostgreSQL tests: its programs initdb and pg_ctl were not found.");
  project.provide("postgres", server?.url ?? "");
  return () => server?.stop();
}
