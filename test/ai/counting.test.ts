// Holds the compiler's count of the AI SDK's calls to a table, and to the calls that a model then really gets.
import { stepCountIs } from "ai";
import { build } from "graphc/compiler";
import { describe, expect, test } from "vitest";
import { importFrom, stripTypes, writeFiles } from "../support/project.js";
import { HELPERS, HOSTILE, MODEL, ONLY_IN_7, ORDINARY, spec } from "./bodies.js";
import { MAJORS, projectOn } from "./compiled-project.js";

/** These allow for what this model never does, or what only one version does. */
const NOT_REACHED = ["stream-retries", "agent-settings-changed"];

describe.each(MAJORS)("ai %i", async (major) => {
  const bodies = Object.entries({ ...ORDINARY, ...HOSTILE, ...(major === 7 && ONLY_IN_7) });
  const cwd = projectOn(major, { "helpers.ts": HELPERS, "model.ts": MODEL });
  writeFiles(cwd, Object.fromEntries(bodies.map(([name, [, body, top]]) => [`specs/${name}.ts`, spec(body, top)])));
  const report = await build("specs", { cwd });
  stripTypes(cwd);

  test("every body builds", () => {
    const errors = report.diagnostics.filter(({ severity }) => severity === "error");
    expect(errors.map(({ file, message }) => `${file}: ${message}`)).toEqual([]);
  });

  test("each has its figure", () => {
    const figures = Object.fromEntries(report.graphs.map(({ name, cost }) => [name, cost?.calls]));
    expect(figures).toEqual(Object.fromEntries(bodies.map(([name, [calls]]) => [name, calls])));
  });

  test.each(bodies.filter(([, [calls]]) => calls !== null))("%s makes as many calls as its figure", async (name) => {
    const [{ tally }, { own, shared, Writer }, { default: graph, cost }] = await Promise.all(
      ["model.js", "helpers.js", `generated/${name}.js`].map((file) => importFrom(cwd, file)),
    );
    tally.calls = 0;
    const loose = { stopWhen: stepCountIs(30) };
    await graph.invoke(
      {},
      { context: { model: own, flag: true, steps: 0, loose, agent: shared, writer: new Writer(own) } },
    );
    if (NOT_REACHED.includes(name)) expect(tally.calls).toBeLessThanOrEqual(cost.calls);
    else expect(tally.calls).toBe(cost.calls);
  });
});
