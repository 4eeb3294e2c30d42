import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cli } from "../cli/support.js";
import { makeProject } from "../support/project.js";

const HEAD = `import { Annotation, Command, END, START, StateGraph } from "@langchain/langgraph";
  const State = Annotation.Root({ text: Annotation<string> });`;
const chain = (name: string, node: string, work = "() => ({})") =>
  `export const ${name} = new StateGraph(State).addNode("${node}", ${work}).addEdge(START, "${node}").addEdge("${node}", END).compile();`;
const cwd = makeProject({
  "nested.ts": HEAD + chain("inner", "deep") + chain("outer", "box", "inner"),
  "two.js":
    HEAD.replace("<string>", "") + chain("first", "a") + chain("second", "b", '() => new Command({ goto: "gone" })'),
});

test.concurrent("a LangGraph file is drawn, with its subgraph as a box", async () => {
  expect(await cli(cwd, "draw", "nested.ts")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/subgraph.*box.*deep/s),
  });
});

test.concurrent("of several graphs, one must be chosen, and its fault is marked", async () => {
  expect(await cli(cwd, "draw", "two.js")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/"first".*"second".*--graph/),
  });
  expect(await cli(cwd, "draw", "two.js", "--graph", "second")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("unknown-node"),
  });
});

test.concurrent("--out writes each graph", async () => {
  await cli(cwd, "draw", "two.js", "--format", "svg", "--out", "out");
  expect(fs.readdirSync(path.join(cwd, "out"))).toEqual(["first.svg", "second.svg"]);
});
