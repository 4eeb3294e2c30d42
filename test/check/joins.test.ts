import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";

test("a join behind a loop runs once, though the joins within the loop wait for each other", async () => {
  const { graphs, bounds } = await buildGraphs({
    behind: `const S = state({ log: append<string>() });
      const run = S.node((_, { node }) => ({ log: [node] }));
      export default S.graph({
        start: "head",
        nodes: {
          head: { run, limit: { max: 2, else: END } },
          a: { run, join: true },
          b: { run, join: true },
          side: run,
          last: { run, join: true },
        },
        edges: { head: ["a", "b", "side"], a: "head", b: "head", side: "last", last: END },
      });`,
  });
  const { log } = await graphs.behind.invoke({});
  expect(log.indexOf("last")).toBe(log.length - 1);
  expect(bounds.behind.visits.last).toBe(1);
});
