// What the number of a graph's model calls rests on, or why it has none.
import path from "node:path";
import type { Analysis } from "../../check/analysis.js";
import { whyCallsAreUnknown } from "../../check/unknown-calls.js";
import { printable } from "../../diagnostics/printable.js";
import { describeUnknownCalls, remedyFor } from "../../diagnostics/wording/cost.js";
import { describeOwner, plural, quote } from "../../diagnostics/words.js";
import { groupBy, uniqueBy } from "../../graph/collections.js";
import { effectsOf } from "../../graph/effects.js";
import { START, type Graph, type Span } from "../../graph/graph.js";
import { bodiesOf, childrenOf } from "../../graph/queries.js";

const WIDTH = 100;
const LONGEST_NAME = 48;

type Locate = (span: Span) => string;

/** A graph, and the nodes that it lies inside. */
interface Nested {
  graph: Graph;
  around: string[];
}

/** Lines by their heading. */
export function sectionsOnCalls(analysis: Analysis, cwd: string, at: Locate): Record<string, string[]> {
  const graphs = graphsIn(analysis.graph, []);
  return {
    "Model calls": callSites(graphs, at),
    "Why the number of model calls is not known": whyCallsAreUnknown(analysis).flatMap((reason) => [
      `  ${printable(describeUnknownCalls(reason))} ${at(reason.span)}`,
      `    to get a number, ${remedyFor(reason)}`,
    ]),
    "Caps, which are enforced as the graph runs": graphs.flatMap((one) => capsOf(one, at)),
    "Assumed to call no model": assumptions(graphs, cwd),
  };
}

function graphsIn(graph: Graph, around: string[]): Nested[] {
  const inner = graph.nodes.flatMap((node) =>
    childrenOf(node).flatMap((child) => graphsIn(child, [...around, node.name])),
  );
  return [{ graph, around }, ...inner];
}

/** A helper's call is one line, with all that reach it. */
function callSites(graphs: readonly Nested[], at: Locate): string[] {
  const calls = graphs.flatMap(({ graph, around }) =>
    bodiesOf(graph).flatMap(({ owner, body }) => {
      const node = [...around, owner.node === START && around.length > 0 ? "start" : owner.node].join("/");
      const by = describeOwner({ kind: owner.kind === "router" ? "router" : "node", node });
      return effectsOf(body, "model").map(({ text, span }) => ({ by, site: `${shortened(text)} ${at(span)}` }));
    }),
  );
  return [...groupBy(calls, ({ site }) => site)].flatMap(([site, all]) =>
    wrapped(`${site} in`, [...new Set(all.map(({ by }) => by))]),
  );
}

function capsOf({ graph: { budget, nodes }, around }: Nested, at: Locate): string[] {
  const lines = nodes.flatMap(({ name, calls = Infinity, span }) =>
    calls < Infinity
      ? `${quote([...around, name].join("/"))} declares at most ${plural(calls, "model call")} in one attempt ${at(span)}`
      : [],
  );
  if (budget) {
    const owner = around.length > 0 ? `the graph in ${quote(around.join("/"))}` : "the graph";
    const effect =
      budget.calls < Infinity
        ? `of ${plural(budget.calls, "model call")}`
        : "with no constant `calls`, so it lowers no figure here";
    lines.unshift(`${owner} has a budget ${effect} ${at(budget.span)}`);
  }
  return lines.map((line) => `  ${printable(line)}`);
}

/** Each function once in a file, with the first line that calls it. A node's `calls` answers for those of its node. */
function assumptions(graphs: readonly Nested[], cwd: string): string[] {
  const isCapped = (graph: Graph, name: string): boolean =>
    graph.nodes.some((node) => node.name === name && (node.calls ?? Infinity) < Infinity);
  const effects = graphs.flatMap(({ graph }) =>
    bodiesOf(graph)
      .filter(({ owner }) => owner.kind === "router" || !isCapped(graph, owner.node))
      .flatMap(({ body }) => effectsOf(body, "foreign")),
  );
  return [...groupBy(effects, ({ span }) => span.file)].flatMap(([file, all]) => {
    const named = all.map(({ text, span: { line } }) => ({ name: shortened(text), line }));
    const firsts = uniqueBy(
      named.toSorted((a, b) => a.line - b.line),
      ({ name }) => name,
    );
    return wrapped(
      `${path.relative(cwd, file)}:`,
      firsts.map(({ name, line }) => `${name} (line ${line})`),
    );
  });
}

/** Without the arguments along a chain, and with its end, which says what is called. */
function shortened(code: string): string {
  const kept: string[] = [];
  let depth = 0;
  for (const char of code.replace(/ (?=\??\.)|<[^()]*>(?=\()/g, "")) {
    if (char === ")" && depth > 0) depth--;
    if (depth === 0) kept.push(char);
    else if (kept.at(-1) === "(") kept.push("…");
    if (char === "(") depth++;
  }
  return kept.length > LONGEST_NAME ? `…${kept.slice(1 - LONGEST_NAME).join("")}` : kept.join("");
}

function wrapped(head: string, items: readonly string[]): string[] {
  const lines = [`  ${head}`];
  items.forEach((item, at) => {
    if (at > 0 && lines.at(-1)!.length + item.length > WIDTH) lines.push("   ");
    lines[lines.length - 1] += ` ${item}${at < items.length - 1 ? "," : ""}`;
  });
  return lines.map(printable);
}
