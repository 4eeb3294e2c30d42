// What every result depends on, whatever the spec: graphc itself, and the installed packages.
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { digest, type Fact } from "./disk/facts.js";
import { Disk, upFrom } from "./disk/index.js";

const LOCKS = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

const require = createRequire(import.meta.url);

export const OWN_MANIFEST = require.resolve("graphc/package.json");
export const { version: VERSION } = require(OWN_MANIFEST) as { version: string };

let own: Fact[] | undefined;

/** Read once, since a process that watches goes on with the code that it has loaded. */
export function ownFacts(): Fact[] {
  if (own) return own;
  const disk = new Disk();
  const visit = (folder: string): void => {
    for (const [name, kind] of disk.files.list(folder)) {
      if (kind === "folder") visit(path.join(folder, name));
      else if (!name.endsWith(".d.ts")) disk.digest(path.join(folder, name));
    }
  };
  visit(fileURLToPath(new URL("..", import.meta.url)));
  for (const name of ["graphc", "ts-morph", "prettier"]) disk.digest(require.resolve(`${name}/package.json`));
  return (own = disk.facts());
}

/** Changes with graphc's code, and with the nearest lock file of any of some folders. */
export function toolsKey(folders: readonly string[], disk: Disk): string {
  const locksIn = (folder: string): string[] =>
    LOCKS.map((name) => path.join(folder, name)).filter((file) => disk.kind(file) === "file");
  const locks = [...new Set(folders)].flatMap((folder) => {
    const nearest = upFrom(folder).find((one) => locksIn(one).length > 0);
    return nearest === undefined ? [] : locksIn(nearest);
  });
  return digest([...ownFacts().map((fact) => fact[2]), ...new Set(locks.map((file) => disk.digest(file)))].join());
}
