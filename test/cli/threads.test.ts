import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI, makeProject, specFiles } from "../support/project.js";
import { cli, tsconfig } from "./support.js";

const project = () =>
  makeProject({
    "tsconfig.json": tsconfig(),
    "context.js": 'import fs from "node:fs"; export default { isDown: fs.existsSync("down") };',
    ...specFiles({
      one: `import { z } from "zod";
      const extra = (run: { thread?: string | undefined; interrupt: import("graphc").Run<unknown>["interrupt"] }) =>
        run.thread === "typed" && run.interrupt("Sure?", z.boolean()) ? run.interrupt("Code?", z.string()).length : 0;
      export default state({ n: sum() }).graph({ start: "ask", nodes: { ask: (_s, run) => ({ n: run.interrupt("How many?", z.number()) + extra(run) }) }, edges: { ask: END } });`,
      two: `export default state({ log: append<string>() }).context<{ isDown: boolean }>().graph({ start: ["a", "b"],
      nodes: { a: (_s, run) => ({ log: [run.interrupt<string>("A?")] }), b: (_s, run) => ({ log: [run.interrupt<string>("B?")] }),
        pay: (_s, run) => { if (run.context.isDown) throw new Error("the bank is down"); return { log: ["paid"] }; } },
      edges: { a: "pay", b: "pay", pay: END } });`,
    }),
  });

const ENV = { ...process.env, NO_COLOR: "1", NODE: process.execPath, CLI };

/** Runs the command that a message shows, through a shell. */
function follow(cwd: string, message: string, ...answers: string[]) {
  const command = /graphc (run .*)/.exec(message)![1]!.replaceAll("JSON", () => answers.shift()!);
  return spawnSync("sh", ["-c", `"$NODE" "$CLI" ${command}`], { cwd, env: ENV, encoding: "utf8" });
}

test("a pause prints a command that resumes it, and --discard starts again", async () => {
  const cwd = project();
  const run = (...args: string[]) => cli(cwd, "run", "specs/one.ts", "--thread", "Ann's $HOME", ...args);
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining("How many?") });
  expect(fs.readFileSync(path.join(cwd, ".graphc/.gitignore"), "utf8")).toBe("*\n");
  const again = await run("--discard", "--input", '{"n": 1}', "--json");
  expect(JSON.parse(again.stdout).__interrupt__).toMatchObject([{ node: "ask", value: "How many?" }]);
  expect(JSON.parse(follow(cwd, again.stderr, "4").stdout)).toEqual({ n: 5 });
});

test("several questions are answered by id, and a failed run goes on", async () => {
  const cwd = project();
  const paused = await cli(cwd, "run", "specs/two.ts", "--thread", "t", "--context", "context.js", "--json");
  fs.writeFileSync(path.join(cwd, "down"), "");
  const failed = follow(cwd, paused.stderr, '"x"', '"y"');
  expect(failed).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("the bank is down") });
  fs.rmSync(path.join(cwd, "down"));
  expect(JSON.parse(follow(cwd, failed.stderr).stdout)).toEqual({ log: ["x", "y", "paid"] });
});

test.each([
  ["needs --thread", "--resume", "1"],
  ["text goes in quotes", "--thread", "t", "--resume", "yes"],
  ["cannot go with an answer", "--thread", "t", "--resume", "1", "--discard"],
])("bad usage: %s", async (words, ...args) => {
  expect(await cli(project(), "run", "specs/one.ts", ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

test("a terminal is asked again after an empty line and a refused answer, and an answer is read as its schema needs", async ({
  skip,
}) => {
  const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");
  skip(!hasScript, "util-linux's `script` is not installed");
  const child = spawn("script", ["-qec", '"$NODE" "$CLI" run specs/one.ts --thread typed', "/dev/null"], {
    cwd: project(),
    env: ENV,
    timeout: 100_000,
  });
  const answers = ["", "many", "7", "Yes", "123"];
  let [screen, typed] = ["", 0];
  child.stdout.on("data", (chunk) => {
    screen += chunk;
    if (typed < answers.length && screen.split("> ").length - 1 > typed) child.stdin.write(`${answers[typed++]}\r`);
  });
  expect(await new Promise((resolve) => child.on("close", resolve))).toBe(0);
  expect(screen.match(/fails its schema/g)).toHaveLength(1);
  expect(screen).toMatch(/How many\?.*Ctrl-D leaves.*fails its schema.*How many\?.*\{ n: 10 \}/s);
});
