// The polynomial analyses must never promise more than the explored states allow. These graphs are built as data and
// never run, so thousands take seconds, and they can pause. GRAPHC_GRAPHS sets how many.
import fc from "fast-check";
import { expect, test } from "vitest";
import { prove } from "../../compiler/check/bounds/cuts.js";
import { polynomialWorstCase } from "../../compiler/check/bounds/polynomial.js";
import { longestPaths } from "../../compiler/check/bounds/exact.js";
import { explore } from "../../compiler/check/model/explore.js";
import { Flow } from "../../compiler/check/model/flow.js";
import { place, RUN } from "../../compiler/check/model/places.js";
import { pairsOf } from "../../compiler/check/model/pairs.js";
import { trackForBounds } from "../../compiler/check/model/tracking.js";
import { FINISH, occurrencesOf, writtenOnEveryBranch } from "../../compiler/check/model/written.js";
import { END } from "../../compiler/graph/graph.js";

const GRAPHS = Number(process.env.GRAPHC_GRAPHS ?? 1500);

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, oneIn: number) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });
/** A target past the last node is the end. */
const target = fc.nat(6);
const routes = fc.array(fc.uniqueArray(target, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 });
const node = fc.record(
  {
    routes,
    /** The first route is taken only while the counter is below this, and the others only after. */
    below: sometimes(fc.integer({ min: 1, max: 3 }), 3),
    counter: sometimes(fc.constantFrom("add", "add", "add", "reset"), 2),
    limit: sometimes(
      fc.record({ max: fc.integer({ min: 1, max: 2 }), else: sometimes(target, 2), per: sometimes(target, 4) }),
      2,
    ),
    join: sometimes(fc.constant(true), 3),
    pauses: sometimes(fc.constant(true), 10),
    writes: sometimes(fc.constant(true), 4),
  },
  { noNullPrototype: true },
);
const plan = fc.record({ start: routes, nodes: fc.array(node, { minLength: 2, maxLength: 6 }) });

function flowOf({ start, nodes }: typeof plan extends fc.Arbitrary<infer Plan> ? Plan : never) {
  const name = (at: number) => (at < nodes.length ? `n${at}` : END);
  const edge = (ways: number[][], below?: number) => ({
    choices: ways.map((way, at) => ({
      when: !below || {
        test: { field: "count", kind: "compare", scale: 1, offset: 0, op: "<", value: below },
        yes: at === 0,
        no: at > 0,
      },
      route: { targets: way.map((to) => ({ node: name(to), count: "one" })), plural: way.length > 1 },
    })),
  });
  const shift = (scale: number) => ({
    field: "count",
    sure: true,
    transfers: [{ kind: "move", scale, min: scale, max: scale }],
  });
  return new Flow({
    fields: [{ name: "text" }, { name: "count", combine: "add", initial: { value: 0 } }],
    start: edge(start),
    nodes: nodes.map(({ routes, below, counter, limit, join = false, pauses = false, writes }, at) => ({
      name: name(at),
      kind: "run",
      join,
      edge: edge(below && routes.length === 1 ? [...routes, [nodes.length]] : routes, below),
      limit: limit && {
        max: limit.max,
        else: limit.else === undefined ? undefined : { node: name(limit.else), count: "one" },
        per: limit.per! < nodes.length && limit.per !== at ? { node: name(limit.per!) } : undefined,
      },
      outcomes: [
        {
          when: true,
          effects: pauses ? [{ kind: "pause", sure: true }] : [],
          writes: [
            ...(counter ? [shift(counter === "add" ? 1 : 0)] : []),
            ...(writes ? [{ field: "text", sure: true, transfers: [] }] : []),
          ],
        },
      ],
    })),
  } as any);
}

function disagreements(flow: Flow) {
  const space = explore(flow, { tracked: trackForBounds(flow), loose: new Map(), budget: 12_000 });
  if (!space) return [];
  const found: string[] = [];
  const together = space.configurations.map(({ tasks }) => [...tasks.keys()]);
  const pairs = new Set(pairsOf(flow).running().map(String));
  for (const tasks of together)
    for (const a of tasks) for (const b of tasks) if (a < b && !pairs.has(`${a},${b}`)) found.push(`pair ${a},${b}`);

  const [written, occurrences] = [writtenOnEveryBranch(flow), occurrencesOf(flow, space)];
  for (const at of [FINISH, ...flow.liveNodes().map((index) => place(index, RUN))])
    if (written(at) & 1n && occurrences(at).some(({ sure }) => !(sure & 1n))) found.push(`unset at ${at}`);

  // A reset beside another write of the counter is a conflict, and the machine stops there.
  const counts = (index: number) => flow.nodes[index]!.outcomes[0]!.writes.find(({ field }) => field === "count");
  const resets = (index: number) => counts(index)?.transfers.some((transfer: any) => transfer.scale === 0);
  if (together.some((tasks) => tasks.some(resets) && tasks.filter(counts).length > 1)) return found;
  const [rough, exact] = [polynomialWorstCase(flow, prove(flow)), longestPaths(flow, space)];
  if (rough.steps < exact.steps) found.push(`steps ${rough.steps} < ${exact.steps}`);
  rough.visits.forEach((count, at) => count < exact.visits[at]! && found.push(`n${at} ${count} < ${exact.visits[at]}`));
  return [...new Set(found)];
}

const join = true;
/** Graphs whose faults are too rare for a short run to meet. */
const FOUND: any[] = [
  // A join on an open cycle keeps sending branches to another join.
  {
    start: [[0, 3], [2]],
    nodes: [
      { routes: [[5], [3]], join },
      {
        routes: [
          [0, 4],
          [3, 1],
        ],
        join,
      },
      { routes: [[0], [4, 1]] },
      {
        routes: [
          [4, 5],
          [2, 1],
        ],
        limit: { max: 1 },
      },
      {
        routes: [
          [3, 0],
          [2, 5],
        ],
      },
    ],
  },
  // A join waits for a branch that a limit then ends.
  {
    start: [[3]],
    nodes: [
      { routes: [[0], [1]], limit: { max: 1, else: 4 } },
      { routes: [[3, 2], [3]], limit: { max: 1 } },
      { routes: [[3, 0], [1]], join },
      { routes: [[0]] },
    ],
  },
];

test("the polynomial analyses cover every explored state", { timeout: 60_000 + GRAPHS * 20 }, () => {
  fc.assert(
    fc.property(plan, (one) => {
      expect(disagreements(flowOf(one))).toEqual([]);
    }),
    {
      numRuns: GRAPHS,
      examples: FOUND.map((one) => [one]),
      seed: Number(process.env.GRAPHC_SEED ?? 1),
      unbiased: true,
    },
  );
});
