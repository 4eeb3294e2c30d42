import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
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

/** Spends once before a pause, and twice after it. */
export const SPENDING = `import { END, state, value, type Run } from "graphc";
const spend = (run: Run, model: string) => run.spend(model, () => 0, () => ({ inputTokens: 1000, outputTokens: 100 }));
export default state({ ok: value(false) }).graph({
  input: [],
  start: "draft",
  nodes: {
    draft: async (_, run) => { await spend(run, "gpt-4o"); },
    approve: (_, run) => ({ ok: run.interrupt<boolean>("Go on?") }),
    polish: async (s, run) => { await spend(run, "mine"); await spend(run, "mine"); if (!s.ok) throw new Error("refused"); },
  },
  edges: { draft: "approve", approve: "polish", polish: END },
});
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

// `npm test` and git hooks export settings that would point a command back at this repository.
export const ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|npm_|FORCE_COLOR|HUSKY)/.test(name))),
  NO_COLOR: "1",
  GIT_CONFIG_GLOBAL: os.devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function execute(cwd: string, command: string, args: readonly string[], env: object = {}) {
  const options = { cwd, env: { ...ENV, ...env }, timeout: 100_000 };
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(command, args, options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}

export const cli = (cwd: string, ...args: string[]) => execute(cwd, process.execPath, [CLI, ...args]);

/** Skips a test that needs a program which is not installed, unless skipping is forbidden. */
export function needs(program: string, skip: (reason: string) => never, sign = "") {
  if (spawnSync(program, ["--version"], { encoding: "utf8" }).stdout?.includes(sign)) return;
  if (process.env.GRAPHC_NO_SKIP) throw new Error(`${program} is not installed, and GRAPHC_NO_SKIP is set`);
  skip(`${program} is not installed`);
}
