// The peers in peers/, which are installed when a suite first needs them.
import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const PEERS = path.join(import.meta.dirname, "peers");
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

/** Installs the packages of a folder, unless they are there as its lock file has them. */
export function install(cwd: string): void {
  const lock = fs.readFileSync(path.join(cwd, "package-lock.json"), "utf8");
  const installed = path.join(cwd, "node_modules/.installed");
  if (fs.existsSync(installed) && fs.readFileSync(installed, "utf8") === lock) return;
  execSync("npm ci --ignore-scripts --loglevel error", { cwd, stdio: "inherit" });
  fs.writeFileSync(installed, lock);
}

/** LangGraph's SQLite saver has native code, which may take minutes to compile for this version of Node. */
export function installPeers(): void {
  install(PEERS);
  const opens = ["-e", 'require("better-sqlite3")(":memory:")'];
  if (spawnSync(process.execPath, opens, { cwd: PEERS }).status !== 0)
    execSync("npm rebuild better-sqlite3", { cwd: PEERS, stdio: "inherit" });
}

/** Whether a contender can run on this Node. If it is Mastra's and can, Mastra is installed. */
export function canRun(module: string): boolean {
  if (!module.startsWith("peers/mastra/")) return true;
  const isNewEnough = major > 22 || (major === 22 && minor >= 13);
  if (isNewEnough) install(PEERS);
  else console.warn(`Skipping Mastra: it needs Node 22.13, and this is ${process.version}.`);
  return isNewEnough;
}

/** The version of a package, by the root's lock file or else the peers'. */
export function versionOf(name: string): string {
  const locks = [path.join(PEERS, "../.."), PEERS].map((folder) => path.join(folder, "package-lock.json"));
  type Lock = { packages: Record<string, { version: string }> };
  const found = locks.map(
    (file) => (JSON.parse(fs.readFileSync(file, "utf8")) as Lock).packages[`node_modules/${name}`],
  );
  return found.find(Boolean)!.version;
}
