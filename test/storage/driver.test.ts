// Which SQLite graphc uses, and what works where there is none.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { sqliteStore } from "graphc/sqlite";
import { expect, test } from "vitest";
import { CLI, makeProject, ROOT, specFiles, temporaryFolder, writeFiles } from "../support/project.js";

const readJson = (name: string) => JSON.parse(fs.readFileSync(path.join(ROOT, name), "utf8"));

test("a database is written by a SQLite that has the fix for the WAL-reset bug", async () => {
  const file = path.join(temporaryFolder(), "test.db");
  await (await sqliteStore(file)).close();
  // The header holds the version of the library that last wrote it.
  expect(fs.readFileSync(file).readUInt32BE(96)).toBeGreaterThanOrEqual(3_051_003);
});

test("no package that an install needs is bound to a platform, or runs a script", () => {
  const bound = Object.entries<any>(readJson("package-lock.json").packages).filter(
    ([, { dev, optional, os, cpu, libc, hasInstallScript }]) =>
      !dev && !optional && (os ?? cpu ?? libc ?? hasInstallScript),
  );
  expect(bound.map(([name]) => name)).toEqual([]);
});

test("the range of pg starts at the first release that can send a list of Uint8Arrays", () => {
  expect(readJson("package.json").peerDependencies.pg).toBe("^8.11.4");
});

/** Runs Node without the package, and with `builtIn` as the source of `node:sqlite`. */
function withoutPackage(builtIn: string) {
  const cwd = makeProject(
    specFiles({
      one: `export default state({ n: sum() }).graph({ start: "a", nodes: { a: () => ({ n: 1 }) }, edges: { a: END } });`,
    }),
  );
  writeFiles(cwd, {
    "built-in.js": builtIn,
    "register.js": 'import { register } from "node:module"; register("./hooks.js", import.meta.url);',
    "hooks.js": `export function resolve(name, context, next) {
      if (name === "node:sqlite") return next(new URL("built-in.js", import.meta.url).href, context);
      if (["@photostructure/sqlite", "libsql"].includes(name)) throw new Error("Cannot find " + name);
      return next(name, context);
    }`,
  });
  return (...args: string[]) =>
    spawnSync(process.execPath, ["--import", "./register.js", CLI, ...args], { cwd, encoding: "utf8" });
}

test("with only an old SQLite, the compiler works, and a thread on disk says what it needs", () => {
  const graphc = withoutPackage(`export class DatabaseSync {
    prepare() { return { all: () => [{ version: "3.51.2" }] }; }
    close() {}
  }`);
  expect(graphc("build").status).toBe(0);
  expect(JSON.parse(graphc("run", "specs/one.ts", "--json").stdout)).toEqual({ n: 1 });
  expect(graphc("run", "specs/one.ts", "--thread", "t").stderr).toMatch(
    /needs SQLite 3\.51\.3 or later.*node:sqlite has SQLite 3\.51\.2; run npm install/,
  );
});

test("without the package, Node's own SQLite serves if it has the fix", () => {
  const graphc = withoutPackage(`import { createRequire } from "node:module";
    export const { DatabaseSync } = createRequire(${JSON.stringify(CLI)})("@photostructure/sqlite");`);
  const runs = [1, 2].map(() => graphc("run", "specs/one.ts", "--json", "--thread", "t").stdout);
  expect(runs.map((text) => JSON.parse(text))).toEqual([{ n: 1 }, { n: 2 }]);
});
