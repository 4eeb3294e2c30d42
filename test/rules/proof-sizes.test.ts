// The verdicts on rules in graphs that are large in one way each.
import { check } from "graphc/compiler";
import { expect, test } from "vitest";
import { LARGE } from "../support/large-rules.js";
import { makeProject, specFiles } from "../support/project.js";

const TOO_LARGE = "too many states to explore in full";

const report = await check("specs", { cwd: makeProject(specFiles(LARGE)) });

function verdicts(name: keyof typeof LARGE) {
  return report.diagnostics
    .filter(({ file }) => file === `specs/${name}.ts`)
    .map(({ code, message, path = [], notes = [] }) => ({
      code,
      message,
      path,
      isRough: notes.some((note) => note.includes(TOO_LARGE)),
    }));
}

const broken = (words: string, isRough: boolean) => ({
  code: "broken-rule",
  message: expect.stringContaining(words),
  isRough,
});

test.each(["fan-out-holds", "flags-hold", "limits-hold", "nested-holds"] as const)("%s is proved", (name) => {
  expect(verdicts(name)).toEqual([]);
});

test("on a chain of 2,000 nodes one rule is proved, and the other is broken by a write halfway", () => {
  expect(verdicts("chain")).toMatchObject([broken('"pay" can run though "amount" has been written', false)]);
  expect(verdicts("chain")[0]!.path).toHaveLength(2000);
});

test("of 200 rules, just those behind the write are broken", () => {
  const behind = Array.from({ length: 99 }, (_, at) => broken(`"n${101 + at}" can run`, false));
  expect(verdicts("many-rules")).toMatchObject(behind);
});

test("a rule that an optional fan-out of 30 breaks is refused, with word that the graph is too large", () => {
  expect(verdicts("fan-out-breaks")).toMatchObject([broken("cannot be proved", true)]);
});

test("25 flags that are tested in turn leave the path exact, unless the rule asks about them all", () => {
  expect(verdicts("flags-break")).toMatchObject([broken('"yes12" has not finished', false)]);
  expect(verdicts("flags-all-asked")).toMatchObject([broken("is false", true)]);
});

test("the path through a limit of 1,000 has every lap", () => {
  expect(verdicts("limits-break")).toMatchObject([broken('"poll" has not finished', false)]);
  expect(verdicts("limits-break")[0]!.path).toHaveLength(2001);
});

test("the path goes through subgraphs four deep", () => {
  const lap = ["a/b/c/d/approve", "a/b/c/d/pay"];
  const path = ["before", "a/before", "a/b/before", "a/b/c/before", ...lap, ...lap];
  expect(verdicts("nested-breaks")).toMatchObject([{ ...broken("since it last ran", false), path }]);
});
