// The general analysis and checks, put together by LangGraph's rules.
import type { Analysis, Check } from "../../check/analysis.js";
import { checkConflicts, conflictsIn } from "../../check/conflicts.js";
import { analyse, CHECKS } from "../../check/index.js";
import { Flow } from "../../check/model/flow.js";
import type { Arrival, Way } from "../../check/model/places.js";
import { checkNames } from "../../check/names.js";
import type { Route } from "../../graph/graph.js";
import type { LangGraph, LangGraphOutcome } from "../read/model.js";

export interface LangGraphAnalysis extends Analysis {
  graph: LangGraph;
}

class LangGraphFlow extends Flow {
  /** An empty list of sends ends its branch. */
  protected override ways(route: Route): Way[] {
    return super.ways(route, []);
  }

  protected override waysAfter(outcome: LangGraphOutcome, leave: Arrival[]): Way[] {
    const ways = super.waysAfter(outcome, leave, []);
    return outcome.keepsEdge ? ways.map(({ to }) => ({ to: [...to, ...leave], ends: false })) : ways;
  }
}

/** A reducer that keeps the last write is how an author allows several. Whether results are lost to it is asked apart. */
const checkChannels: Check = ({ runs }) => conflictsIn(runs, ({ kind }) => kind === "value");

/** Any node may be sent a payload, and be named by an edge or a path map as well. */
const checkTargets: Check = (analysis) => checkNames(analysis).filter(({ code }) => code !== "send-payload");

const IN_PLACE_OF = new Map<Check, Check>([
  [checkConflicts, checkChannels],
  [checkNames, checkTargets],
]);

export function analyseLangGraph(graph: LangGraph, wanted = CHECKS): LangGraphAnalysis {
  const checks = wanted.map((check) => IN_PLACE_OF.get(check) ?? check);
  return analyse(graph, { model: LangGraphFlow, checks });
}
