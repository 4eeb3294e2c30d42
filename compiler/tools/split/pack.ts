import { execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import type { Contents } from "./halves.js";

export function writeContents(folder: string, contents: Contents): void {
  for (const [name, data] of contents) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), data);
  }
}

/** The tarball of a package. npm makes it, since it comes with Node and every package manager reads what it writes. */
export function pack(contents: Contents): Buffer {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "graphc-split-"));
  try {
    writeContents(folder, contents);
    // The settings of an npm or pnpm that has started this process are for the project.
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name)));
    execSync("npm pack --offline --loglevel=error --pack-destination=.", { cwd: folder, env, stdio: "pipe" });
    const tarball = fs.readdirSync(folder).find((name) => name.endsWith(".tgz"))!;
    return fs.readFileSync(path.join(folder, tarball));
  } catch (error) {
    throw new UsageError(`split needs npm pack, which has failed: ${(error as Error).message.trim()}`);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
