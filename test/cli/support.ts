import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI } from "../support/project.js";

/** A spec of one node, which adds `amount` to `n`. */
export const adding = (amount: string | number = 1, node = "add") => `import { END, state, sum } from "graphc";
export default state({ n: sum() }).graph({ start: "${node}", nodes: { ${node}: () => ({ n: ${amount} }) }, edges: { ${node}: END } });
`;

export const ENDLESS = `import { END, state, sum } from "graphc";
export default state({ n: sum() }).graph({
  start: "spin",
  nodes: { spin: () => {} },
  edges: { spin: () => (Math.random() < 0.5 ? "spin" : END) },
});
`;

export const WARNED = `import { append, END, state } from "graphc";
export default state({ log: append<string>() }).graph({ start: "a", nodes: { a: () => ({ log: [] }) }, edges: { a: END } });
`;

/** A small library and no `@types` keep each compilation short. */
export const tsconfig = (options: object = {}) =>
  JSON.stringify({ compilerOptions: { module: "nodenext", strict: true, lib: ["es2023"], types: [], ...options } });

/** Every file below a folder, with what would show that it had been rewritten. */
export function snapshot(...parts: string[]) {
  const folder = path.join(...parts);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return Object.fromEntries(
    names.flatMap((name) => {
      const stats = fs.statSync(path.join(folder, name));
      return stats.isFile()
        ? [[name, [stats.ino, stats.mtimeMs, fs.readFileSync(path.join(folder, name), "utf8")]]]
        : [];
    }),
  );
}

export function cli(cwd: string, ...args: string[]) {
  const options = { cwd, env: { ...process.env, NO_COLOR: "1" }, timeout: 100_000 };
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}
