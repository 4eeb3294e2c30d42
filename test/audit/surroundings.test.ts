// Graphs whose surroundings matter: a hard function that builds one, and a caller that gets its input from another file.
import { expect, test } from "vitest";
import { audit } from "../../compiler/langgraph/audit/index.js";
import { makeProject } from "../support/project.js";

const IMPORTS = `import { Annotation, START, StateGraph } from "@langchain/langgraph";`;
const many = (code: (at: number) => string) => Array.from({ length: 22 }, (_, at) => code(at)).join("\n");
const afterHardCode = (before: string, builds: string) =>
  audit(".", {
    cwd: makeProject({
      "graph.ts": `${IMPORTS}
        import { ask } from "some-package";
        export async function build() {
          const State = Annotation.Root({ text: Annotation() });
          ${before}
          ${many((at) => `const a${at} = await ask();`)}
          ${many((at) => `const b${at} = await ask();`)}
          ${many((at) => `if (a${at}) ask();`)}
          ${many((at) => `if (a${at} && b${at}) throw new Error("no");`)}
          ${builds}
        }`,
    }),
  });

test("a graph is read after code with too many paths to follow", async () => {
  const report = await afterHardCode(
    `const write = () => ({ txet: "x" });`,
    `return new StateGraph(State).addNode("a", write).addEdge(START, "a").compile();`,
  );
  expect(report).toMatchObject({
    diagnostics: [{ code: "unknown-field" }],
    graphs: [{ complete: true, nodes: ["a"] }],
  });
});

test("a list that such code fills is not taken as it began", async () => {
  const report = await afterHardCode(
    `const names = ["a"]; names.push(await ask());`,
    `const builder = new StateGraph(State);
     for (const name of names) builder.addNode(name, () => ({})).addEdge(START, name);
     return builder.compile();`,
  );
  expect(report.graphs).toMatchObject([{ complete: false }]);
});

test.each([
  ["laps: 0", []],
  ["", ["read-before-write"]],
])("a counter whose caller takes { %s } from a helper in another file", async (entries, codes) => {
  const cwd = makeProject({
    "graph.ts": `${IMPORTS}
      export const graph = new StateGraph(Annotation.Root({ laps: Annotation<number> }))
        .addNode("a", (s) => ({ laps: s.laps + 1 })).addEdge(START, "a").compile();`,
    "inputs.ts": `export const initialState = () => ({ ${entries} });`,
    "main.ts": `import { graph } from "./graph.js";
      import { initialState } from "./inputs.js";
      await graph.invoke(initialState());`,
  });
  // A hook names the graph's file alone.
  for (const named of [".", "graph.ts"])
    expect((await audit(named, { cwd })).diagnostics.map(({ code }) => code)).toEqual(codes);
});
