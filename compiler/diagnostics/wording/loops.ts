// Diagnostics about loops, and the notes on why what looks like the end of one is no proof.
import { byKind, entry } from "../table.js";
import { listOf, plural, quote } from "../words.js";

/** A variable of the state, or a count that `run` keeps. */
export type VariableName = string | { count: "visit" | "step" };

type AtNode = { node: string };
type OfVariable = { variable: VariableName };
type ByNodes = OfVariable & { nodes: string[] };
/** `test` is source text. */
type Tested = OfVariable & { test: string };

/** The result of a method, as in `draft.endsWith("x")`, is a variable too. What nodes write is the text before it. */
function nameOf({ variable }: OfVariable): string {
  return typeof variable === "string" ? quote(variable.replace(/\.\w+\(.*$/s, "")) : `\`run.${variable.count}\``;
}

const GIVEN = {
  listed: "is listed in `input`",
  unlisted: "can be given by any caller, since the graph has no `input` list",
  no: "is not held to a constant",
};

const loopNote = byKind({
  "no-test": () => "nothing on this loop counts its laps or tests a part of the state that the compiler can follow",
  unexplored: () =>
    "the graph has too many states to explore, so only a limit, a pause or a counter that moves one way is a proof here",

  "else-loops": (d: AtNode) => `once ${quote(d.node)} is spent, its \`else\` keeps the loop going`,
  "fan-out": (d: AtNode) =>
    `${quote(d.node)} is an \`each\` node, and a fan-out can be empty, so nothing on it ends a loop`,
  "limit-reset": (d: AtNode & { per: string }) =>
    `the count of ${quote(d.node)} is set back each time that ${quote(d.per)} runs`,
  "router-pause": (d: AtNode) => `the router of ${quote(d.node)} calls interrupt, and only a node can pause`,
  "fails-first": (d: AtNode) => `${quote(d.node)} can fail before it pauses, and its \`onError\` leads back`,
  "may-not-pause": (d: AtNode) => `${quote(d.node)} does not call interrupt on every path`,

  "test-elsewhere": (d: AtNode & { test: string; isRouter: boolean }) =>
    `\`${d.test}\` is tested ${d.isRouter ? "after" : "in"} ${quote(d.node)}, and this loop never passes through it`,
  "test-ignored": (d: { test: string }) => `the loop can go on whatever \`${d.test}\` says`,
  "wrong-way": (d: Tested) => `${nameOf(d)} does not move toward the end of the loop that \`${d.test}\` sets`,
  computed: (d: Tested) =>
    `\`${d.test}\` tests a number that is worked out from ${nameOf(d)}, and the compiler cannot tell that it moves on every lap`,
  equality: (d: OfVariable & { test?: string }) =>
    `${d.test ? `\`${d.test}\` tests with equality` : `${nameOf(d)} is tested for truth`}, and ${nameOf(d)} is not shown to meet that value: it must not step over it, nor start past it as in a later run on the thread; >= or <= needs neither`,

  "ceiling-nan": (d: Tested) =>
    `\`${d.test}\` tests ${nameOf(d)} against a run-time value that may be NaN, and is false for ever if it is; go on only while a test is true, as in \`count < ceiling\``,
  "ceiling-unknown": (d: Tested) =>
    `\`${d.test}\` tests ${nameOf(d)} against a run-time value, so it needs a limit as its ceiling`,
  "ceiling-raised": (d: Tested & { ceiling: ByNodes }) =>
    `\`${d.test}\` tests ${nameOf(d)} against ${nameOf(d.ceiling)}, which ${listOf(d.ceiling.nodes)} can raise on the way`,
  "ceiling-passed": (d: Tested & { ceiling: OfVariable }) =>
    `\`${d.test}\` tests ${nameOf(d)} against ${nameOf(d.ceiling)}, and the loop can go on after it has passed that`,
  "ceiling-given": (d: Tested & { ceiling: OfVariable; given: keyof typeof GIVEN }) =>
    `\`${d.test}\` tests ${nameOf(d)} against a run-time value: ${nameOf(d.ceiling)} ${GIVEN[d.given]}. Clamp it with Math.min, or give the loop a limit`,

  unwritten: (d: OfVariable & { test: string | undefined }) =>
    `${d.test ? `\`${d.test}\`` : "the loop"} tests ${nameOf(d)}, which no node writes`,
  "unknown-reducer": (d: OfVariable) => `the compiler cannot follow what the reducer of ${nameOf(d)} makes of a write`,
  "unknown-write": (d: ByNodes) => `${listOf(d.nodes)} can write ${nameOf(d)} a value that the compiler cannot follow`,
  uncounted: (d: OfVariable) =>
    `no node counts ${nameOf(d)} up or down: it is only ever set to a constant, or left as it is`,
  reset: (d: ByNodes) => `${nameOf(d)} is reset on the way, by ${listOf(d.nodes)}`,
  "moved-elsewhere": (d: ByNodes) =>
    `${nameOf(d)} is moved by ${listOf(d.nodes)}, and this loop never passes through there`,
  "moved-sometimes": (d: ByNodes) => `${nameOf(d)} is moved on only some of the paths through ${listOf(d.nodes)}`,
  "moved-both-ways": (d: ByNodes) => `${nameOf(d)} is moved both up and down, by ${listOf(d.nodes)}`,
  "start-input": (d: OfVariable) =>
    `${nameOf(d)} is listed in \`input\`, so it can start anywhere and needs a limit as its ceiling`,
  "start-parent": (d: OfVariable) =>
    `${nameOf(d)} is handed in by the parent graph, which can start it anywhere, so it needs a limit as its ceiling`,
  "start-unknown": (d: OfVariable) => `the initial value of ${nameOf(d)} is not a constant`,

  "flag-unwritten": (d: OfVariable) =>
    `the loop tests ${nameOf(d)}, and no node that it keeps coming back to writes that`,
  "flag-falsy": (d: ByNodes) =>
    `${listOf(d.nodes)} can write ${nameOf(d)} an empty text or 0, which a test for truth takes for unset; test it with \`=== undefined\``,
  "flag-unknown": (d: ByNodes) =>
    `what ${listOf(d.nodes)} writes to ${nameOf(d)} is known only at run time, and can keep the loop going on every lap`,
  "flag-sometimes": (d: ByNodes) => `${nameOf(d)} is written on only some of the paths through ${listOf(d.nodes)}`,
  "flag-ignored": (d: ByNodes) =>
    `the loop can come round again after ${listOf(d.nodes, "or")} has written ${nameOf(d)}`,
});

export type LoopNote = Parameters<typeof loopNote>[0];

function addLimit(node: string | undefined): string {
  return node === undefined
    ? "put a node with a limit on this loop: { limit: { max: 10, else: END }, run }"
    : `give ${quote(node)} a limit: { max: 10, else: END }`;
}

export const LOOPS = {
  "no-exit": entry("error", (d: { cycle: string[] }) => ({
    message: `no edge leads from ${listOf(d.cycle)} to END or to a pause`,
    label: `leads back to ${quote(d.cycle[0]!)}`,
    cycle: d.cycle,
    help: `let a router return END, or give ${quote(d.cycle[0]!)} a limit: { max: 10, else: END }`,
  })),
  "unbounded-loop": entry("error", (d: { cycle: string[]; notes: LoopNote[]; limit: string | undefined }) => ({
    message: "this loop can run forever",
    label: `leads back to ${quote(d.cycle[0]!)}`,
    cycle: d.cycle,
    notes: d.notes.map(loopNote),
    help: addLimit(d.limit),
  })),
  "data-bound": entry("warning", (d: { cycle: string[]; size: string; limit: string | undefined }) => ({
    message: `this loop ends, after as many laps as ${quote(d.size)} allows`,
    label: "the list can have any length",
    cycle: d.cycle,
    notes: ["its steps and visits have no bound"],
    help: `${addLimit(d.limit)}; or cut the list with slice(0, n) where it is written`,
  })),
  "too-many-steps": entry("error", (d: { graph: string; steps: number | null; most: number }) => ({
    message: `${quote(d.graph)} ${d.steps === null ? "has no bound on its steps" : `can take ${plural(d.steps, "step")}`}, and the most allowed is ${d.most}`,
    help: "lower a limit or a counter's ceiling (graphc explain shows them), or raise --max-steps",
  })),
};
