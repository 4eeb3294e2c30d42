// A whole cold `check` of one spec of 2,000 nodes, beside TypeScript 7 on the same file.
import fs from "node:fs";
import path from "node:path";
import { mixed } from "./analysis.js";
import { figure, inFolder } from "./measure.js";
import { CLI, makeProject, timeCommands, TSC } from "./processes.js";
import { goal, table } from "./tables.js";
import { fieldForEachNode } from "./types.js";

const NODES = 2000;

function chain(size: number): string {
  const each = (write: (at: number) => string): string =>
    Array.from({ length: size }, (_, at) => `n${at}: ${write(at)}`).join(",\n");
  return `import { append, END, state, sum } from "graphc";
    export default state({ count: sum(), log: append<string>() }).graph({
      start: "n0",
      nodes: { ${each(() => "async (s) => ({ count: 1, log: [String(s.count)] })")} },
      edges: { ${each((at) => (at + 1 < size ? `"n${at + 1}"` : "END"))} },
    });`;
}

export function large(): Promise<void> {
  const shapes = {
    "a chain": chain(NODES),
    "a field and a router each": fieldForEachNode(NODES),
    "loops, forks and joins": mixed(NODES).source(),
  };
  return inFolder((cwd) => {
    makeProject(cwd);
    fs.mkdirSync(path.join(cwd, "specs"));
    const rows = Object.entries(shapes).map(([what, source]) => {
      fs.writeFileSync(path.join(cwd, "specs/large.ts"), source);
      const [tsc = 0, check = 0] = timeCommands(cwd, 3, { tsc: [TSC], check: [CLI, "check", "--no-cache"] }).map(
        (time) => time / 1000,
      );
      return [what, figure(check, "s"), figure(tsc, "s"), goal({ what: "seconds", value: check, atMost: 5 })];
    });
    return table("large", [["`check` of 2,000 nodes", "graphc", "`tsc` 7", "Target"], ...rows]);
  });
}
