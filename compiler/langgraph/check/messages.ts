// The table of the findings that only LangGraph source gets, or that rest on other facts there than in a spec.
import path from "node:path";
import { TABLE as SHARED, type Code, type Finding, type Params } from "../../diagnostics/messages.js";
import { byKind, entry, level, using, type FindingOf, type Wording } from "../../diagnostics/table.js";
import { describeOwner, listOf, meansEnd, quote } from "../../diagnostics/words.js";
import type { Scalar, Span } from "../../graph/graph.js";
import type { Lack } from "../read/payloads.js";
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

/** Why a bound that does nothing may do no harm. */
const DOUBTS = {
  unfollowed: "a node on the loop cannot be followed, but no code in the package counts it either",
  "other-test": "another test may still end the loop, or a caller may set the counter",
};

export type Doubt = keyof typeof DOUBTS;

export const END_HELP = 'a branch ends at the constant END, imported from "@langchain/langgraph"';

export const ECHO = {
  notes: ["the reducer adds an update to what the channel already holds"],
  help: "return only what is new, with no `...state`; or wrap the whole value in new Overwrite(…)",
};

/** A label that `writer` leaves in a channel, and the router of `node` returns. */
type Relayed = { node: string; writer: string; field: string; label: string; sure: boolean };

function describeRelayed({ node, writer, field, label }: Relayed): string {
  const router = node === writer ? "its router" : `the router of ${quote(node)}`;
  return `${quote(writer)} can set ${quote(field)} to ${quote(label)}, and ${router} returns that`;
}

function valueText(value: Scalar): string {
  return typeof value === "string" ? quote(value) : String(value);
}

type UnsetRead = Params<"read-before-write"> & { isInput: boolean; isCounter: boolean };

type UnsetSetting = Params<"read-before-write"> & { isSetting: true };

function unsetChannel(d: UnsetRead, span: Span): Wording {
  return {
    ...SHARED["read-before-write"].word(d, span),
    notes: [
      `${quote(d.field)} has no default, ${d.isInput ? "so it is undefined unless the caller passes it" : "and is not in the input schema"}`,
      ...(d.isCounter ? ["counting on from undefined gives NaN, and every comparison with NaN is false"] : []),
    ],
    help: `give ${quote(d.field)} a default; in an Annotation that takes a reducer too: { reducer: (_, next) => next, default: () => … }`,
  };
}

function unsetSetting({ reader, field }: UnsetSetting): Wording {
  return {
    severity: "warning",
    message: `${describeOwner(reader)} reads the setting ${quote(field)}, whose default is never applied`,
    label: "undefined unless the caller gives it",
    notes: ["LangGraph hands on the config as it is given, whatever defaults its schema has"],
    help: "fall back on the default here, with `??`",
  };
}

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
  "state-echo": entry("warning", (d: Params<"state-echo">, span) => ({
    ...SHARED["state-echo"].word(d, span),
    severity: "warning",
    notes: [...ECHO.notes, "this code has too many paths to follow, so it is not known which runs get here"],
    help: ECHO.help,
  })),
  "runs-twice": entry("warning", (d: { node: string; from: string; late: string }) => ({
    message: `${quote(d.node)} runs after each visit of ${quote(d.from)}, even when the router chooses ${quote(d.late)}`,
    label: "runs on every iteration",
    notes: ["a plain edge is followed beside the node's router, whatever that returns"],
    help: `remove the edge from ${quote(d.from)} to ${quote(d.node)}, since the router already leads there`,
  })),
  "unbounded-loop": entry("error", (d: { cycle: string[]; bound?: BrokenBound & { test: string; doubt?: Doubt } }) => {
    const loop = { label: `leads back to ${quote(d.cycle[0]!)}`, cycle: d.cycle };
    if (!d.bound) {
      const message = "this loop has no bound that graphc can see, so `recursionLimit` is its only sure stop";
      const help =
        "at the limit, 25 steps by default, the run throws GraphRecursionError; to end it cleanly, count laps in the state";
      return { severity: "info", message, ...loop, help };
    }
    const [cause, help] = brokenBound(d.bound);
    const { test, doubt } = d.bound;
    const notes = [cause!, doubt ? DOUBTS[doubt] : "only `recursionLimit` stops it, with GraphRecursionError"];
    return { severity: level(!doubt), message: `\`${test}\` does not bound this loop`, ...loop, notes, help };
  }),
  "no-exit": entry("warning", (d: { cycle: string[]; tools: string }, span) => ({
    ...SHARED["no-exit"].word({ cycle: d.cycle }, span),
    severity: "warning",
    notes: [
      `a tool of ${quote(d.tools)} may pause the run, but a reply that calls no tool goes round again, until GraphRecursionError`,
    ],
    help: `lead to ${quote(d.tools)} by addConditionalEdges, with a router that returns END when no tool is called`,
  })),
  "read-before-write": entry("error", (d: UnsetRead | UnsetSetting, span) =>
    "isSetting" in d ? unsetSetting(d) : unsetChannel(d, span),
  ),
  "write-conflict": entry("warning", (d: { field: string; nodes: string[] }) => ({
    message: `${d.nodes.length > 1 ? listOf(d.nodes) : `the tasks of ${quote(d.nodes[0]!)}`} write ${quote(d.field)} in one step, and its reducer keeps only the last write`,
    label: "all results but one are lost",
    help: "give the channel a reducer that gathers, such as (all, more) => all.concat(more)",
  })),
  "send-payload": entry("error", (d: Lack & { others: string[] }, { file }) => ({
    severity: level(d.throws),
    message: `${quote(d.node)} reads ${listOf([d.key, ...d.others])}, which this payload lacks`,
    label: d.throws ? "makes its task throw" : `leaves ${quote(d.key)} out`,
    notes: [
      `${quote(d.key)} is read at line ${d.read.line}${d.read.file === file ? "" : ` of ${path.basename(d.read.file)}`}`,
      ...(d.isChannel ? ["a node that a Send starts gets the payload in the place of the state"] : []),
    ],
    help:
      d.meant === undefined
        ? `add ${quote(d.key)} to the payload`
        : `the payload has ${quote(d.meant)}: did you mean ${quote(d.key)}?`,
  })),
  "no-op-write": entry("warning", (d: Params<"no-op-write">, span) => ({
    ...SHARED["no-op-write"].word(d, span),
    ...(d.trims && { notes: ["the reducer keeps the items that a write leaves out"] }),
    help: `to ${d.trims ? "keep only these" : "clear the channel"}, return new Overwrite(…), or give its reducer a way to reset`,
  })),
  "route-mismatch": entry("error", (d: Relayed & { labels: string[] }) => ({
    severity: level(d.sure),
    message: `${describeRelayed(d)}, but the path map lacks it`,
    label: "has no target",
    notes: ["the run throws when the router returns it"],
    help: `add ${quote(d.label)} to the path map, which has ${listOf(d.labels)}`,
  })),
  "unknown-node": entry("error", (d: Relayed & { nodes: string[] }, span) => ({
    severity: level(d.sure),
    message: `${describeRelayed(d)}, but there is no such node`,
    label: "not a node",
    help: meansEnd(d.label) ? END_HELP : SHARED["unknown-node"].word({ name: d.label, nodes: d.nodes }, span).help!,
  })),
  "unreachable-node": entry("warning", (d: { node: string; from: string; field: string; values: Scalar[] }) => ({
    message: `no run can reach ${quote(d.node)}`,
    label: "never runs",
    notes: [
      `the router of ${quote(d.from)} goes by ${quote(d.field)}, which is only ever ${d.values.map(valueText).sort().join(" or ")} there`,
    ],
    help: "write the value that selects it, or remove the node",
  })),
  "not-static": entry("warning", (d: { graph: string; unread: Unread }) => ({
    message: `${quote(d.graph)} cannot be read in full: ${describeUnread(d.unread)}`,
    help: "graphc runs no code, so it has checked only what each node does by itself",
  })),
} satisfies Partial<Record<Code, unknown>> & Record<Exclude<Code, Finding["code"]>, unknown>;

export type LangGraphFinding = FindingOf<typeof TABLE>;

export const { finding, diagnosticOf } = using(TABLE);
