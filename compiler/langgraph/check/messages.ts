// The table of the findings that only LangGraph source gets, or that rest on other facts there than in a spec.
import { TABLE as SHARED, type Code, type Finding, type Params } from "../../diagnostics/messages.js";
import { byKind, entry, level, using, type FindingOf } from "../../diagnostics/table.js";
import { listOf, quote } from "../../diagnostics/words.js";
import { describeUnread, type Unread } from "../read/unread.js";

const STUCK = "let a node on the loop return the counter plus one, or 1 if its reducer adds";
const BYPASSED = "test the counter first, in a router that this loop passes";

/** Why a bound that the author wrote cannot work, and what to do. */
const brokenBound = byKind({
  unchanged: (d: { field: string }) => [`nothing on this loop changes ${quote(d.field)}`, STUCK],
  constant: (d: { field: string }) => [`${quote(d.field)} is only ever set to a constant on this loop`, STUCK],
  reset: (d: { field: string; node: string }) => [
    `${quote(d.node)} sets ${quote(d.field)} back on every lap`,
    "set the counter back before the loop, and not within it",
  ],
  ignored: (d: { field: string }) => [
    `this loop counts ${quote(d.field)}, and goes on whatever the test says`,
    BYPASSED,
  ],
  bypassed: (d: { field: string; node: string; isRouter: boolean }) => [
    `this loop counts ${quote(d.field)}, but never passes the test ${d.isRouter ? "after" : "in"} ${quote(d.node)}`,
    BYPASSED,
  ],
});

export type BrokenBound = Parameters<typeof brokenBound>[0];

type UnsetRead = Params<"read-before-write"> & { isInput: boolean; isCounter: boolean };

export const TABLE = {
  "goto-and-edge": entry("warning", (d: { node: string; goto: string[]; edge: string[]; others: number[] }) => {
    const isEnd = d.goto.every((target) => target === "__end__");
    return {
      severity: level(isEnd),
      message: `${quote(d.node)} goes to ${listOf(d.goto)}, but its edge to ${listOf(d.edge, "or")} fires as well`,
      label: isEnd ? "ends nothing" : "adds to the edge",
      notes: [
        "a Command's goto is followed beside the node's edges, and never in their place",
        ...(d.others.length > 0
          ? [`the same goes for ${d.others.length > 1 ? "lines" : "line"} ${d.others.join(", ")}`]
          : []),
      ],
      help: `remove the edge from ${quote(d.node)}, return a goto on every path, and list the targets in addNode's \`ends\``,
    };
  }),
  "starved-join": entry("warning", (d: { node: string; ran: string[]; skipped: string[]; sure: boolean }) => ({
    severity: level(d.sure),
    message: `${quote(d.node)} waits for ${listOf(d.skipped)}, which ${d.sure ? "is skipped" : "can be skipped"} when ${listOf(d.ran)} runs`,
    label: d.sure ? "never fires" : "may never fire",
    notes: [`the run then ends with no error, and without ${quote(d.node)}`],
    help: `add an edge from each source on its own, and give ${quote(d.node)} { defer: true } in addNode`,
  })),
  "subgraph-echo": entry("warning", (d: { node: string; fields: string[] }) => ({
    message: `the subgraph ${quote(d.node)} hands ${listOf(d.fields)} back with what went in, which is then added again`,
    label: "returns its whole state",
    notes: ["a subgraph's final state is its node's update, and goes through the parent's reducers"],
    help: "invoke the subgraph inside a node and return only what is new, or leave the key out of its input schema",
  })),
  "unbounded-loop": entry("error", (d: { cycle: string[]; bound?: BrokenBound & { test: string } }) => {
    const loop = { label: `leads back to ${quote(d.cycle[0]!)}`, cycle: d.cycle };
    if (!d.bound) {
      const message = "this loop has no bound that graphc can see, so `recursionLimit` is its only sure stop";
      const help =
        "at the limit, 25 steps by default, the run throws GraphRecursionError; to end it cleanly, count laps in the state";
      return { severity: "info", message, ...loop, help };
    }
    const [cause, help] = brokenBound(d.bound);
    const notes = [cause!, "only `recursionLimit` stops it, with GraphRecursionError"];
    return { message: `\`${d.bound.test}\` does not bound this loop`, ...loop, notes, help };
  }),
  "read-before-write": entry("error", (d: UnsetRead, span) => ({
    ...SHARED["read-before-write"].word(d, span),
    notes: [
      `${quote(d.field)} has no default, ${d.isInput ? "so it is undefined unless the caller passes it" : "and is not in the input schema"}`,
      ...(d.isCounter ? ["counting on from undefined gives NaN, and every comparison with NaN is false"] : []),
    ],
    help: `give ${quote(d.field)} a default; in an Annotation that takes a reducer too: { reducer: (_, next) => next, default: () => … }`,
  })),
  "not-static": entry("warning", (d: { graph: string; unread: Unread }) => ({
    message: `${quote(d.graph)} cannot be read in full: ${describeUnread(d.unread)}`,
    help: "graphc runs no code, so it has checked only what each node does by itself",
  })),
} satisfies Partial<Record<Code, unknown>> & Record<Exclude<Code, Finding["code"]>, unknown>;

export type LangGraphFinding = FindingOf<typeof TABLE>;

export const { finding, diagnosticOf } = using(TABLE);
