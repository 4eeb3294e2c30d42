// Divides an installed graphc into the files of two packages: `graphc`, which is the runtime, and `graphc-compiler`.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { COMPILER_TYPES, compilerManifest, runtimeManifest, type Manifest } from "./manifests.js";

/** What each file of a package holds, by its path. */
export type Contents = Map<string, Buffer | string>;

export interface Halves {
  /** Changes with anything in either. */
  build: string;
  runtime: Contents;
  compiler: Contents;
}

function filesIn(root: string, folder: string): [string, Buffer][] {
  return fs
    .readdirSync(path.join(root, folder), { recursive: true, encoding: "utf8" })
    .map((name) => `${folder}/${name.replaceAll(path.sep, "/")}`)
    .filter((name) => fs.statSync(path.join(root, name)).isFile())
    .sort()
    .map((name) => [name, fs.readFileSync(path.join(root, name))]);
}

/** The compiler's commands run the app's graphs, and with a runtime of their own they would not know its errors and pauses. */
function forwarding(runtime: readonly [string, Buffer][]): [string, string][] {
  return runtime.flatMap(([name]): [string, string][] => {
    const stem = /^dist\/runtime\/(.*)\.(?:js|d\.ts)$/.exec(name)?.[1];
    return stem === undefined ? [] : [[name, `export * from "graphc/internal/${stem}.js";\n`]];
  });
}

export function halvesOf(root: string, whole: Manifest, hasSqlite: boolean): Halves {
  const licence: [string, Buffer] = ["LICENSE", fs.readFileSync(path.join(root, "LICENSE"))];
  const core = filesIn(root, "dist/runtime");
  const runtime: Contents = new Map([licence, ...core, ...filesIn(root, "dist/deployed")]);
  runtime.set(path.posix.normalize(COMPILER_TYPES), 'export * from "graphc-compiler";\n');
  const compiler: Contents = new Map([licence, ...filesIn(root, "dist/compiler"), ...filesIn(root, "docs")]);
  for (const [name, text] of forwarding(core)) compiler.set(name, text);

  const stamp = (build: string): void => {
    runtime.set("package.json", `${JSON.stringify(runtimeManifest(whole, build, hasSqlite), null, 2)}\n`);
    compiler.set("package.json", `${JSON.stringify(compilerManifest(whole, build), null, 2)}\n`);
  };
  stamp("");
  const hash = createHash("sha256");
  for (const [name, data] of [...runtime, ...compiler]) hash.update(`${name} ${data.length}\n`).update(data);
  const build = hash.digest("hex").slice(0, 12);
  stamp(build);
  return { build, runtime, compiler };
}
