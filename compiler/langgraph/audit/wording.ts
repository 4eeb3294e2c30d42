// The shared checks speak of specs. This gives their findings LangGraph's consequences, fixes and levels.
import type { OpenLoop } from "../check/written-bounds.js";
import type { Diagnostic, Span } from "../../diagnostics/diagnostic.js";
import { diagnose, type Code } from "../../diagnostics/messages.js";
import { quote } from "../../diagnostics/words.js";

const WORDING: Partial<Record<Code, (found: Diagnostic) => Partial<Diagnostic>>> = {
  "unknown-node": ({ help }) => ({ help: help!.replace('"graphc"', '"@langchain/langgraph"') }),
  "unreachable-node": ({ notes = [] }) => ({
    notes: notes.map((note) => note.replace("the table of", "the path map of")),
  }),
  "no-exit": () => ({
    notes: ["a run that gets here ends in GraphRecursionError"],
    help: "replace one of these edges by addConditionalEdges, with a router that can return END",
  }),
  "open-route": ({ message }) => ({
    severity: "info",
    message: `${message}, so what follows it is not checked`,
    label: "known only at run time",
    help: "list its targets: as the third argument of addConditionalEdges, or as `ends` in addNode",
  }),
  "route-mismatch": ({ message, help }) => ({
    message: message.replace(/table lacks$/, "path map lacks").replace('"__end__"', "END"),
    notes: ["the run throws when the router returns it"],
    help: help!.replace("`to`", "the path map").replace('"__end__"', "END"),
  }),
  "unused-route": ({ message }) => ({
    severity: "info",
    message: message.replace('"__end__"', "END"),
    help: "return it, or remove it from the path map",
  }),
  "unknown-field": () => ({ notes: ["LangGraph drops the key, and says nothing"] }),
  "write-conflict": ({ notes = [] }) =>
    notes[0]?.includes("overwrite()")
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
  "state-echo": () => ({
    notes: ["the reducer adds an update to what the channel already holds"],
    help: "return only what is new, with no `...state`; or wrap the whole value in new Overwrite(…)",
  }),
  "state-mutation": ({ message }) => ({
    severity: "warning",
    ...(message.startsWith("a reducer")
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
  "no-op-write": () => ({ help: "to clear the channel, return new Overwrite(…), or give its reducer a way to reset" }),
  "caught-interrupt": () => ({
    notes: ["the catch swallows the pause, and the run goes on with no answer"],
    help: "move the call out of the try, or start the catch with `if (isGraphInterrupt(error)) throw error`",
  }),
};

export function reworded(found: Diagnostic): Diagnostic {
  const { notes, ...rest } = { ...found, ...WORDING[found.code]?.(found) };
  return { ...rest, ...(notes?.length && { notes }) };
}

const FIXES = {
  bypassed: "test the counter first, in a router that this loop passes",
  stuck: "let a node on the loop return the counter plus one, or 1 if its reducer adds",
  reset: "set the counter back before the loop, and not within it",
};

export function aboutLoop({ loop, broken }: OpenLoop): Diagnostic {
  const found = diagnose("unbounded-loop", loop.span, { cycle: loop.nodes, notes: [], limit: undefined });
  if (!broken) {
    return {
      ...found,
      severity: "info",
      message: "this loop has no bound that graphc can see, so `recursionLimit` is its only sure stop",
      help: "at the limit, 25 steps by default, the run throws GraphRecursionError; to end it cleanly, count laps in the state",
    };
  }
  const { test, why, fault } = broken;
  return {
    ...found,
    message: `\`${test.text}\` does not bound this loop`,
    notes: [why, "only `recursionLimit` stops it, with GraphRecursionError"],
    help: FIXES[fault],
  };
}

export function aboutGap(graph: string, { problem, span }: { problem: string; span: Span }): Diagnostic {
  const help = "graphc runs no code, so it has checked only what each node does by itself";
  return {
    ...diagnose("not-static", span, { problem: `${quote(graph)} cannot be read in full: ${problem}`, help }),
    severity: "warning",
  };
}
