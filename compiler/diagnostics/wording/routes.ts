// Diagnostics about where a run can go.
import { byKind, entry, level } from "../table.js";
import { listOf, meansEnd, quote, suggest } from "../words.js";

const sendPayload = byKind({
  unwanted: (d: { node: string; isSubgraph: boolean }) => ({
    message: `${quote(d.node)} is sent a payload, but is no \`each\` node`,
    help: d.isSubgraph
      ? "to run a graph for each payload, write each: (payload, run) => run.call(spec, payload)"
      : "name it without send(), or give it `each` in place of `run`",
  }),
  missing: (d: { node: string }) => ({
    message: `${quote(d.node)} is an \`each\` node, and is reached here with no payload`,
    help: "return send(name, payload) from a router",
  }),
  type: (d: { node: string; expected: string; found: string }) => ({
    message: `${quote(d.node)} takes ${d.expected}, but is sent ${d.found}`,
    help: "change the payload, or the parameter of `each`",
  }),
});

export const ROUTES = {
  "unknown-node": entry("error", (d: { name: string; nodes: string[] }) => ({
    message: `there is no node named ${JSON.stringify(d.name)}`,
    label: "not a node",
    help: meansEnd(d.name)
      ? 'a branch ends at the constant END, imported from "graphc"'
      : suggest(d.name, d.nodes, "the nodes are"),
  })),
  "unreachable-node": entry("error", (d: { node: string; behind: string[]; namedBy: string | undefined }) => ({
    severity: level(d.namedBy === undefined),
    message: `no run can reach ${quote(d.node)}`,
    label: "never runs",
    notes: [
      ...(d.namedBy === undefined
        ? []
        : [`the table of ${quote(d.namedBy)} names it, under a label that is never returned`]),
      ...(d.behind.length > 0 ? [`${listOf(d.behind)} can be reached only through it`] : []),
    ],
    help: d.namedBy === undefined ? "lead an edge to it, or remove it" : "return that label, or remove the node",
  })),
  "dead-end": entry("error", (d: { node: string; sometimes: boolean; path: string[] }) => ({
    message: `${quote(d.node)} can finish with nowhere to go`,
    label: d.sometimes ? "this path returns no goto" : "has no edge",
    path: d.path,
    help: `add ${quote(d.node)}: END, or another target, to edges${d.sometimes ? "; or return a goto on every path" : ""}`,
  })),
  "open-route": entry("error", (d: { node: string; isGoto: boolean }) => ({
    message: `the ${d.isGoto ? "goto" : "router"} of ${quote(d.node)} can return any string`,
    label: "typed as string",
    help: d.isGoto
      ? "give the target a type that lists the node names"
      : "give it a type that lists the node names (S.router keeps them), or use { route, to: { label: target } }",
  })),
  "route-mismatch": entry("error", (d: { node: string; label: string; labels: string[] }) => ({
    message: `the router of ${quote(d.node)} can return ${JSON.stringify(d.label)}, which its table lacks`,
    label: "has no target",
    help: `add ${JSON.stringify(d.label)} to \`to\`, which has ${listOf(d.labels)}`,
  })),
  "unused-route": entry("warning", (d: { node: string; label: string }) => ({
    message: `the router of ${quote(d.node)} never returns ${JSON.stringify(d.label)}`,
    label: "never chosen",
    help: "return it, or remove it from `to`",
  })),
  "dropped-route": entry("warning", (d: { kind: "goto" | "send" }) => ({
    message: `this ${d.kind} is not returned, so it leads nowhere`,
    label: "its result is dropped",
    notes: ["the run goes on as if the call were not there"],
    help: d.kind === "goto" ? "put `return` before it" : "return it, alone or in a list",
  })),
  "send-payload": entry("error", sendPayload),
  "unbounded-fanout": entry("warning", (d: { node: string }) => ({
    message: `${quote(d.node)} can be sent any number of tasks`,
    label: "has no limit",
    help: "give it a limit, the most tasks in one run; `limit: Infinity` says that there is none",
  })),
  "runs-twice": entry("warning", (d: { node: string; late: string }) => ({
    message: `${quote(d.node)} can run once for each branch that arrives`,
    label: "branches of unequal length meet here",
    notes: [`it runs while ${quote(d.late)} is still on its way to it`],
    help: `give ${quote(d.node)} \`join: true\`, to wait for them all and run once`,
  })),
};
