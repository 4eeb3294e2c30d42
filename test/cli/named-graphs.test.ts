// A graph that is exported by name is a helper if something uses it, and otherwise a forgotten default export.
import fs from "node:fs";
import path from "node:path";
import { check } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { makeProject, writeFiles } from "../support/project.js";
import { adding, cli, execute, tsconfig } from "./support.js";

const NAMED = adding().replace("export default", "export const graph =");
const using = (from: string, name = "graph") => `import { END, state, sum } from "graphc";
import { ${name} } from "${from}";
export default state({ n: sum() }).graph({ start: "a", nodes: { a: { graph: ${name} } }, edges: { a: END } });
`;
const project = (files: Record<string, string>) => makeProject({ "tsconfig.json": tsconfig(), ...files });
const warns = async (cwd: string, ...args: string[]) => {
  const { status, stdout } = await cli(cwd, ...args);
  expect(status).toBe(0);
  return stdout.includes("warning[no-default-export]");
};

describe.concurrent("no-default-export", () => {
  test("only a graph that nothing uses is reported", async () => {
    const cwd = project({
      "specs/a.ts": adding(),
      "specs/idle/plain.ts": NAMED,
      "specs/idle/listed.ts": `${NAMED.replace("export ", "")}export { graph as other };`,
      "specs/idle/typed.ts": `${NAMED}export const SIZE = 1; export type G = typeof graph;`,
      "specs/idle/barrel.ts":
        'export * from "./plain.js"; export * from "./barrel.js"; export { default as a } from "../a.js";',
      "specs/idle/takes.ts": 'import type { graph } from "./plain.js"; import { SIZE } from "./typed.js";',
      "specs/idle/state.ts": 'import { state, sum } from "graphc"; export const n = sum(), S = state({ n });',
      "specs/idle/silenced.ts": NAMED.replace("export", "// graphc-ignore no-default-export: for others\nexport"),
      "specs/used/two.ts": `${NAMED}export const spare = state({}).graph({ start: "a", nodes: { a() {} }, edges: { a: END } });`,
      "specs/used/star.ts": 'export * from "./two.js";',
      "specs/used/renamed.ts": 'export { graph as inner } from "./star.js";',
      "specs/used/user.ts": using("./renamed.js", "inner"),
      "specs/used/here.ts": `${NAMED}export const node = { graph };`,
      "specs/used/far.ts": NAMED,
      "src/far.ts": 'import * as far from "../specs/used/far.js";',
    });
    const warning = { code: "no-default-export", severity: "warning", line: 2, help: "add `export default graph;`" };
    expect((await check("specs", { cwd })).diagnostics).toMatchObject(
      ["listed", "plain", "typed"].map((name) => ({ ...warning, file: `specs/idle/${name}.ts` })),
    );
  });

  test("it builds, unless warnings are denied, and the cache follows the other files", async () => {
    const cwd = project({ "specs/a.ts": adding(), "specs/sub.ts": NAMED, "specs/user.ts": adding() });
    expect(await cli(cwd, "build", "--deny-warnings")).toMatchObject({ status: 1 });
    expect(fs.existsSync(path.join(cwd, "generated"))).toBe(false);
    const some = ["build", "specs/a.ts", "specs/sub.ts"];
    for (let run = 0; run < 3; run++) expect(await warns(cwd, ...some)).toBe(true);
    writeFiles(cwd, { "specs/user.ts": using("./sub.js") });
    expect(await warns(cwd, ...some)).toBe(false);
    fs.rmSync(path.join(cwd, "specs/user.ts"));
    expect(await warns(cwd, ...some)).toBe(true);
    writeFiles(cwd, { "src/new/user.ts": using("../../specs/sub.js") });
    expect(await warns(cwd, ...some)).toBe(false);
  });

  test("a helper that is used may be named alone", async () => {
    const cwd = project({ "lib/sub.ts": NAMED, "specs/user.ts": using("../lib/sub.js") });
    expect(await cli(cwd, "check", "lib/sub.ts")).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(await warns(cwd, "build", "--check", "lib/sub.ts")).toBe(false);
    expect(await cli(cwd, "run", "lib/sub.ts")).toMatchObject({ status: 2, stderr: expect.stringMatching(/\)`\n$/) });
  });

  test("a user that is not staged does not count", async () => {
    const cwd = project({ ".gitignore": "node_modules", "specs/a.ts": adding(), "specs/sub.ts": NAMED });
    await execute(cwd, "git", ["init"]);
    await execute(cwd, "git", ["add", "--all"]);
    writeFiles(cwd, { "specs/user.ts": using("./sub.js") });
    expect(await warns(cwd, "check")).toBe(false);
    expect(await warns(cwd, "check", "--staged")).toBe(true);
  });

  test.for(["check", "build", "run", "explain", "draw"])(
    "with no spec, %s names the file and the fix",
    async (command) => {
      expect(await cli(project({ "specs/a.ts": NAMED }), command, "specs/a.ts")).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/there is no spec in .*; in specs\/a.ts, add `export default graph;`/),
      });
    },
  );
});
