// A router that chooses between going on and trying again, and a plain edge that goes on whatever it says.
import { ENTER, place, RUN } from "../../check/model/places.js";
import { reachable } from "../../graph/digraph.js";
import type { Route } from "../../graph/graph.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

export function checkEdgesBesideRetries({ graph, flow, findings }: LangGraphAnalysis): LangGraphFinding[] {
  const isReported = (name: string): boolean =>
    findings.some((found) => found.code === "runs-twice" && found.params.node === name);
  // A deferred node waits until the loop is over.
  const candidates = graph.nodes.filter(({ name, join }) => !join && !isReported(name));
  return candidates.flatMap(({ name, span, plainSources = [] }) => {
    const own = place(flow.index(name)!, ENTER);
    const goesOn = ({ targets }: Route): boolean => targets.some(({ node, send }) => node === name && !send);
    const comesBack = (retry: string, from: string): boolean =>
      flow.index(retry) !== undefined &&
      reachable([place(flow.index(retry)!, ENTER)], (at) => (at === own ? [] : flow.next(at))).has(
        place(flow.index(from)!, RUN),
      );
    const found = graph.leaving!.flatMap(({ from, edge: { choices, mayFork } }) => {
      const index = flow.index(from);
      if (!plainSources.includes(from) || index === undefined || !flow.live.has(place(index, RUN))) return [];
      // Only a router that names the node shows that it is meant to run in the place of the retry, and not beside it.
      const routes = choices.map(({ route }) => route);
      if (mayFork || !routes.some(goesOn)) return [];
      const others = routes.filter((route) => !goesOn(route)).flatMap(({ targets }) => targets);
      const retry = others.find(({ node }) => comesBack(node, from));
      return retry ? finding("runs-twice", span, { node: name, from, late: retry.node }) : [];
    });
    return found.slice(0, 1);
  });
}
