// The general checks speak of specs. This gives their findings LangGraph's consequences, fixes and levels.
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnosticOf, type Finding, type Params } from "../../diagnostics/messages.js";
import type { Wording } from "../../diagnostics/table.js";
import { listOf, meansEnd, quote } from "../../diagnostics/words.js";
import { END } from "../../graph/graph.js";
import { ECHO, END_HELP } from "../check/messages.js";

function labelText(label: string): string {
  return label === END ? "END" : JSON.stringify(label);
}

/** What each says in the place of a spec's words. */
const WORDING: { [C in Finding["code"]]?: (params: Params<C>) => Partial<Wording> } = {
  "unknown-node": (d) => (meansEnd(d.name) ? { help: END_HELP } : {}),
  "unreachable-node": (d) => ({
    notes: [
      ...(d.namedBy === undefined
        ? []
        : [`the path map of ${quote(d.namedBy)} names it, under a label that is never returned`]),
      ...(d.behind.length > 0 ? [`${listOf(d.behind)} can be reached only through it`] : []),
    ],
  }),
  "no-exit": () => ({
    notes: ["a run that gets here ends in GraphRecursionError"],
    help: "replace one of these edges by addConditionalEdges, with a router that can return END",
  }),
  "open-route": (d) => ({
    severity: "info",
    message: `the ${d.isGoto ? "goto" : "router"} of ${quote(d.node)} can return any string, so what follows it is not checked`,
    label: "known only at run time",
    help: "list its targets: as the third argument of addConditionalEdges, or as `ends` in addNode",
  }),
  "route-mismatch": (d) => ({
    message: `the router of ${quote(d.node)} can return ${labelText(d.label)}, which its path map lacks`,
    notes: ["the run throws when the router returns it"],
    help: `add ${labelText(d.label)} to the path map, which has ${listOf(d.labels)}`,
  }),
  "unused-route": (d) => ({
    severity: "info",
    message: `the router of ${quote(d.node)} never returns ${labelText(d.label)}`,
    help: "return it, or remove it from the path map",
  }),
  "unknown-field": () => ({ notes: ["LangGraph drops the key, and says nothing"] }),
  "write-conflict": (d) =>
    d.cause === "overwrite"
      ? {
          severity: "warning",
          notes: ["an Overwrite discards the step's other writes, and two throw"],
          help: "overwrite it in a step of its own",
        }
      : {
          label: "throws InvalidUpdateError",
          notes: ["a channel with no reducer takes one write in a step, even of equal values"],
          help: "give the channel a reducer, or let each node return only keys of its own",
        },
  "runs-twice": () => ({ help: "give it { defer: true } in addNode, or join its sources in one addEdge([…], …)" }),
  "state-echo": () => ECHO,
  "state-mutation": (d) => ({
    severity: "warning",
    ...(d.owner.kind === "reducer"
      ? {
          label: "runs twice for one update",
          notes: ["a router's view of the state is reduced apart"],
          help: "return a new value",
        }
      : {
          notes: ["an assignment to a channel is lost, and a change inside one leaks past reducers"],
          help: "return the change as a node's update",
        }),
  }),
  "caught-interrupt": () => ({
    notes: ["the catch swallows the pause, and the run goes on with no answer"],
    help: "move the call out of the try, or start the catch with `if (isGraphInterrupt(error)) throw error`",
  }),
};

export function inLangGraphTerms(found: Finding): Diagnostic {
  const { notes, ...rest } = { ...diagnosticOf(found), ...WORDING[found.code]?.(found.params as never) };
  return { ...rest, ...(notes?.length && { notes }) };
}
