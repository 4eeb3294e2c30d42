// What every result depends on, whatever the spec: graphc itself, and the installed packages.
import { createRequire } from "node:module";
import path from "node:path";
import { lazy } from "../graph/collections.js";
import { upFrom } from "../typescript/files.js";
import { digest, type Dependency } from "./disk/dependencies.js";
import { Disk } from "./disk/index.js";

const LOCKS = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

const require = createRequire(import.meta.url);

/** Of the package that holds this code. After `graphc split`, the name `graphc` leads to the runtime alone. */
export const OWN_MANIFEST = require.resolve("#package.json");
export const { version: VERSION } = require(OWN_MANIFEST) as { version: string };

export const DIAGNOSTICS_PAGE = path.join(OWN_MANIFEST, "../docs/reference/diagnostics.md");

/** Read once, since a process that watches goes on with the code that it has loaded. */
export const ownCode = lazy((): Dependency[] => {
  const disk = new Disk();
  const joined = path.join(OWN_MANIFEST, "../dist/compiler/joined");
  for (const name of ["digest.txt", "command.js", "compile.js"]) disk.digest(path.join(joined, name));
  for (const name of ["graphc", "ts-morph", "prettier"]) disk.digest(require.resolve(`${name}/package.json`));
  return disk.dependencies();
});

/** Changes with graphc's code, and with the nearest lock file of any of some folders. */
export function toolchainKey(folders: readonly string[], disk: Disk): string {
  const locksIn = (folder: string): string[] =>
    LOCKS.map((name) => path.join(folder, name)).filter((file) => disk.kind(file) === "file");
  const locks = [...new Set(folders)].flatMap((folder) => {
    const nearest = upFrom(folder).find((one) => locksIn(one).length > 0);
    return nearest === undefined ? [] : locksIn(nearest);
  });
  return digest([...ownCode().map((one) => one[2]), ...new Set(locks.map((file) => disk.digest(file)))].join());
}
