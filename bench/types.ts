// What a large spec and its module cost the user's own type checker.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { build } from "graphc/compiler";
import { figure, inFolder, median } from "./measure.js";
import { makeProject, TSC } from "./processes.js";
import { goal, table } from "./tables.js";

/** Each node writes a field of its own and has an inline router, so the state grows with the graph. */
export function fieldForEachNode(size: number): string {
  const each = (write: (at: number) => string): string =>
    Array.from({ length: size }, (_, at) => write(at)).join(",\n");
  return `import { END, state, sum } from "graphc";
    export default state({ ${each((at) => `f${at}: sum()`)} }).graph({
      start: "n0",
      nodes: { ${each((at) => `n${at}: async (s) => ({ f${at}: s.f${(at + 1) % size} + 1 })`)} },
      edges: { ${each((at) => `n${at}: (s) => (s.f${at} > 9 ? END : ${at + 1 < size ? `"n${at + 1}"` : "END"})`)} },
    });`;
}

async function checkTime(cwd: string, size: number): Promise<number> {
  fs.writeFileSync(path.join(cwd, "specs/large.ts"), fieldForEachNode(size));
  deepStrictEqual((await build("specs", { cwd })).diagnostics, [], "a correct spec has diagnostics");
  // Any error, one of depth too, makes tsc fail.
  const once = (): number => {
    const report = execFileSync(process.execPath, [TSC, "--extendedDiagnostics"], { cwd, encoding: "utf8" });
    return Number(/^Check time: +([\d.]+)s/m.exec(report)![1]) * 1000;
  };
  return median(Array.from({ length: 5 }, once));
}

export function types(): Promise<void> {
  return inFolder(async (cwd) => {
    makeProject(cwd, ["specs", "generated"]);
    fs.mkdirSync(path.join(cwd, "specs"));
    const sizes = [2, 100, 400];
    const times: number[] = [];
    for (const size of sizes) times.push(await checkTime(cwd, size));
    const [base = 0, small = 0, large = 0] = times;
    const growth = (large - base) / 398 / ((small - base) / 98);
    await table("types", [
      ["Nodes", ...sizes.map(String), "Target"],
      [
        "`tsc` 7's check time",
        ...times.map((time) => figure(time, "ms")),
        goal({ what: "a node at 400 ÷ at 100", value: growth, atMost: 1.25 }),
      ],
    ]);
  });
}
