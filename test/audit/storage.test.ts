// A node is followed through `AsyncLocalStorage.run`, and not through any other `run`.
import { expect, test } from "vitest";
import { gives, graph, testCases } from "./cases.js";

const program = (storage: string, call: string): string => `import { AsyncLocalStorage } from "node:async_hooks";
const storage = ${storage};
const scoped = (fn: any) => (s: any) => ${call};
${graph(`.addNode("a", scoped((s: any) => ({ text: s.pick, txet: "x" }))).addEdge(START, "a")`)}`;
const [NEW, IN_CLOSURE] = ["new AsyncLocalStorage<string>()", `storage.run("job", () => fn(s))`];
const [SLIP, RUNS] = [["error unknown-field"], gives({ text: "p" }, { pick: "p" })];

const project = await testCases({
  closure: [program(NEW, IN_CLOSURE), SLIP, RUNS],
  arguments: [program(NEW, `storage.run("job", fn, s)`), SLIP, RUNS],
  kept: [program(`(({} as any).jobs ??= ${NEW})`, IN_CLOSURE), SLIP, RUNS],
  other: [program(`new Function("return { run: () => ({ text: 'p' }) }")()`, IN_CLOSURE), [], RUNS],
});

test("only the other `run` is opaque", () => {
  expect(["closure", "other"].map((name) => project.graphs(name)[0]!.opaque)).toEqual([[], ["a"]]);
});
