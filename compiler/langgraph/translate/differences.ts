// The places in a graph's shape where graphc runs it differently from LangGraph.
import { listOf, quote } from "../../diagnostics/words.js";
import { END, START, type Graph } from "../../graph/graph.js";
import { gotosOf, routesOf } from "../../graph/queries.js";
import { callsOf, type Builder, type LangGraphOutcome } from "../read/model.js";
import type { Copier } from "./copier.js";

export function noteDifferences(c: Copier, builder: Builder): void {
  const { graph } = c.survey.derive(builder)!;
  const [edges, routers] = [callsOf(builder, "edge"), callsOf(builder, "router")];

  for (const { name, options, subgraph } of callsOf(builder, "node")) {
    const node = graph.nodes.find((one) => one.name === name.text)!;
    const who = quote(name.text);
    const fixed = edges.filter(({ from }) => from.some(({ text }) => text === name.text)).map(({ to }) => to.text);
    const isRouted = routers.some(({ from }) => from.text === name.text);
    const dropsEdge = ({ keepsEdge, goto }: LangGraphOutcome): boolean =>
      keepsEdge === true &&
      (isRouted || fixed.some((to) => to !== END && !goto?.targets.some((one) => one.node === to)));
    for (const { span } of node.outcomes.filter(dropsEdge)) {
      const message = `this goto takes the place of the edge from ${who}, where LangGraph follows both`;
      if (!c.notes.some((one) => one.line === span.line && one.message === message))
        c.notes.push({ kind: "differs", file: span.file, line: span.line, message });
    }
    if (options.has("defer") && node.join)
      c.differs(name.syntax, `${who} waits for the branches that can reach it, and not for all other work`);
    if (node.kind === "each" && (isRouted || fixed.some((to) => to !== END)))
      c.differs(name.syntax, `the edge from ${who} is followed even if nothing is sent, where LangGraph stops`);
    if (!subgraph || node.kind === "each") continue;
    const isShared = (key: string): boolean =>
      subgraph.state.channels.some((one) => one.name === key) && (subgraph.state.output?.includes(key) ?? true);
    const echoed = builder.state.channels
      .filter(({ name: key, reducer }) => typeof reducer === "object" && isShared(key))
      .map((channel) => channel.name)
      .filter((key) => graph.fields.find((field) => field.name === key)?.combine !== "replace");
    if (echoed.length > 0)
      c.differs(
        name.syntax,
        `${who} returns only its own writes to ${listOf(echoed)}, where LangGraph adds what went in again`,
      );
  }
  for (const { from, to } of edges.filter((edge) => edge.from.length > 1)) {
    const sources = from.map(({ text }) => text);
    const skipped = listOf(sources, "or");
    c.differs(to.syntax, `${quote(to.text)} runs once no branch can still reach it, even if ${skipped} was skipped`);
  }
  for (const { from, router } of routers) {
    const who = quote(from.text);
    if (c.survey.isSentTo(builder, from.text))
      c.differs(router.syntax, `this router runs once for all the tasks of ${who}, and sees all their writes`);
    else if (from.text !== START && isBehindFork(graph, from.text))
      c.differs(router.syntax, `this router sees the writes of the whole step, and not only those of ${who}`);
  }
  if (builder.state.channels.some(({ zod }) => zod))
    c.differs(
      builder.site,
      "the state's zod schemas give types and defaults, and no longer validate; an inputSchema can check the input",
    );
  const history = builder.state.channels.find(({ reducer }) => reducer === "messages");
  if (history && builder === c.survey.builders[0])
    c.differs(
      builder.site,
      `when new input comes to a thread, a tool call in ${quote(history.name)} that has no result gets an error result, and an empty reply gets a text`,
    );
  if (builder === c.survey.builders[0])
    c.differs(builder.site, "an unknown key in the input or in an update is an error, where LangGraph drops it");
}

/** Whether a node lies behind a fork, so that another may run in its step. */
export function isBehindFork(graph: Graph, name: string): boolean {
  const behind = new Set(
    routesOf(graph).flatMap(({ plural, targets }) => (plural ? targets.map(({ node }) => node) : [])),
  );
  for (const from of behind) {
    const node = graph.nodes.find((one) => one.name === from);
    for (const { targets } of node ? [...(node.edge?.choices.map(({ route }) => route) ?? []), ...gotosOf(node)] : [])
      for (const target of targets) behind.add(target.node);
  }
  return behind.has(name);
}
