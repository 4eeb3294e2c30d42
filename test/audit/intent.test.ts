// What shows the author's intent: a router with one answer, a router beside an edge, and a graph that a test builds.
import { expect, test } from "vitest";
import { audit } from "graphc/compiler";
import { makeProject } from "../support/project.js";
import { graph, logs, testCases } from "./cases.js";
import { IMPORTS } from "./support.js";

const optional = (router: string): string =>
  graph(`.addNode("a", say("a")).addNode("extra", say("extra")).addNode("z", say("z")).addEdge(START, "a")
    .addConditionalEdges("a", ${router}, { yes: "extra", no: "z" }).addEdge("extra", "z")`);
const retry = (done: string, edge = `.addEdge("try", "ship")`, options = "{}"): string =>
  graph(`.addNode("try", (s) => ({ tries: s.tries + 1 })).addNode("ship", say("ship"), ${options}).addEdge(START, "try")
    ${edge}.addConditionalEdges("try", (s) => (s.tries >= 2 ? ${done} : "try"))`);
const [OFF, LOST] = [["info unreachable-node"], ["warning unreachable-node"]];

await testCases({
  "one-answer": [optional(`() => "no"`), OFF, logs("a z")],
  "one-named-answer": [optional(`() => { const answer = "no"; return answer; }`), OFF, logs("a z")],
  "answer-before-the-test": [optional(`(s) => { return "no"; if (s.pick) return "yes"; }`), OFF, logs("a z")],
  "same-answer-either-way": [optional(`(s) => (s.pick ? "no" : "no")`), LOST, logs("a z")],
  "same-answer-after-a-test": [optional(`(s) => { if (s.pick) return "no"; return "no"; }`), LOST, logs("a z")],

  "edge-beside-a-retry": [retry(`"ship"`), ["warning runs-twice"], logs("ship ship")],
  "retry-alone": [retry(`"ship"`, ""), [], logs("ship")],
  "edge-to-a-deferred-node": [retry(`"ship"`, undefined, "{ defer: true }"), [], logs("ship")],
  "edge-for-each-try": [retry("END"), [], logs("ship ship")],
});

test("a graph that a test builds gets notes, and the code that it imports keeps its findings", async () => {
  const build = (node: string): string => `${IMPORTS}import { slip } from "./nodes.js";
    const build = () => new StateGraph(Annotation.Root({ total: Annotation<number> }))
      .addNode("a", ${node}).addEdge(START, "a").compile();\n`;
  const [own, runs] = [build("() => ({ totl: 1 })"), `it("drops the key", () => build().invoke({}));`];
  const cwd = makeProject({
    "nodes.ts": "export const slip = () => ({ totl: 1 });",
    "own.test.ts": own + runs,
    "__tests__/own.ts": own + runs,
    "imported.test.ts": build("slip") + runs,
    "graph.spec.ts": `${own}build();`,
  });
  const { diagnostics } = await audit(".", { cwd });
  expect(Object.fromEntries(diagnostics.map(({ file, severity }) => [file, severity]))).toEqual({
    "own.test.ts": "info",
    "__tests__/own.ts": "info",
    "nodes.ts": "error",
    "graph.spec.ts": "error",
  });
});
