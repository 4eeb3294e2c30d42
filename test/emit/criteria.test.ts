// On random conditions, what `criterionOf` claims holds in every case in which the way or a rival can be taken.
import { expect, test } from "vitest";
import { criterionOf } from "../../dist/compiler/graph/conditions.js";
import type { Condition } from "../../dist/compiler/graph/graph.js";

let seed = 1;
const random = (below: number) => (seed = (seed * 48_271) % 0x7fff_ffff) % below;
const condition = (depth: number): Condition =>
  depth === 0 || random(4) === 0
    ? random(2) === 0
    : { test: { variable: String(random(4)), kind: "truthy" }, yes: condition(depth - 1), no: condition(depth - 1) };
const isSet = (variable: string, state: number) => ((state >> Number(variable)) & 1) === 1;
const holds = (at: Condition, state: number): boolean =>
  typeof at === "boolean" ? at : holds(isSet(at.test.variable, state) ? at.yes : at.no, state);

test("a criterion claims no more than the conditions know", () => {
  const kinds = new Set<string | undefined>();
  for (let round = 0; round < 2000; round++) {
    const [own, rival] = [condition(3), condition(3)];
    const criterion = criterionOf([own], [rival]);
    kinds.add(criterion?.is);
    for (let state = 0; criterion && state < 16; state++) {
      const isMet = criterion.rows.some((row) => row.every((one) => isSet(one.test.variable, state) === one.holds));
      if (isMet && criterion.is !== "needed") expect(holds(rival, state)).toBe(false);
      if (!isMet && criterion.is !== "enough") expect(holds(own, state)).toBe(false);
    }
  }
  expect(kinds).toEqual(new Set(["exact", "enough", "needed", undefined]));
});
