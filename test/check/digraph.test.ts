import { expect, test } from "vitest";
import {
  components,
  immediateDominators,
  isCyclic,
  postorder,
  reachable,
  reversed,
  shortestCycle,
  shortestPath,
} from "../../compiler/graph/digraph.js";

const graph = (successors: number[][]) => (vertex: number) => successors[vertex]!;
const diamond = graph([[1, 2], [3], [3], [], [0]]);
/** 1, 2 and 3 are a loop with a short cut, and 4 leads to itself. */
const loops = graph([[1], [2], [3, 1], [1, 4], [4]]);

test("reachable holds its starts, and nothing that only leads to them", () => {
  expect(reachable([1], diamond)).toEqual(new Set([1, 3]));
  expect(reachable([], diamond).size).toBe(0);
});

test("reversed keeps only the edges from the given vertices", () => {
  expect([0, 1, 2, 3].map(reversed([0, 1, 2, 3], diamond))).toEqual([[], [0], [0], [1, 2]]);
});

test("shortestPath has both ends, and may be one vertex", () => {
  const next = graph([[1, 3], [2], [3], []]);
  expect(shortestPath([0], (at) => at === 3, next)).toEqual([0, 3]);
  expect(shortestPath([0], (at) => at === 0, next)).toEqual([0]);
  expect(shortestPath([1], (at) => at === 0, next)).toBeUndefined();
});

test("shortestCycle takes the short cut", () => {
  expect([0, 1, 3, 4].map((vertex) => shortestCycle(vertex, loops))).toEqual([undefined, [1, 2], [3, 1, 2], [4]]);
});

test("postorder lists each vertex once, after what it leads to", () => {
  expect(postorder([0, 4], diamond)).toEqual([3, 1, 2, 0, 4]);
});

test("components come before what they lead to", () => {
  const found = components([0], loops);
  expect(found.map((group) => new Set(group))).toEqual([new Set([0]), new Set([1, 2, 3]), new Set([4])]);
  expect(found.map((group) => isCyclic(group, loops))).toEqual([false, true, true]);
});

test("immediateDominators sees past branches, and loops with two ways in", () => {
  expect(Object.fromEntries(immediateDominators(0, diamond))).toEqual({ 1: 0, 2: 0, 3: 0 });
  expect(Object.fromEntries(immediateDominators(0, loops))).toEqual({ 1: 0, 2: 1, 3: 2, 4: 3 });
  expect(Object.fromEntries(immediateDominators(0, graph([[1, 2], [2], [1, 3], []])))).toEqual({ 1: 0, 2: 0, 3: 2 });
});

test("a long ring does not overflow the stack", () => {
  const size = 50_000;
  const ring = (vertex: number) => [(vertex + 1) % size];
  expect(components([0], ring)).toHaveLength(1);
  expect(shortestCycle(0, ring)).toHaveLength(size);
});
