// Whether a loop that no edge leads out of may still be left, by code that cannot be followed.
import { closedRegions } from "../../check/exits.js";
import { loopIn } from "../../check/loops.js";
import { isRun } from "../../check/model/places.js";
import { hasPause } from "../../graph/effects.js";
import type { LangGraphNode } from "../read/model.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

/** `interrupt` as code has it, and not as prose does; a call of a helper that is named after it; and the options that pause. */
const PAUSES =
  /\binterrupt\s*[(<:,;})?!]|[iI]nterrupt(?!ed|ion)\w*[(<]|\binterrupt(On|Before|After)\b|[hH]umanInTheLoop/;
const LEAVES = /\.PARENT\b|\bgraph: *PARENT\b|__parent__/;
const MAKES_TOOLS = /\btool\(|\bDynamic(Structured)?Tool\(/;
const FORCES_TOOLS = /tool_?choice/i;

/** Only a pause or a `Command` for the parent gets out: any other `goto` is followed beside the node's edge. */
export function mayLeave(node: LangGraphNode): boolean {
  return (node.body.mayPause && (node.mentions!(PAUSES) || node.mentions!(LEAVES))) || hasPause(node.edge?.body);
}

/** An agent with a fixed edge to its tools, of which one may pause. A reply that calls no tool goes round again all the same. */
export function checkToolLoops({ flow }: LangGraphAnalysis): LangGraphFinding[] {
  return closedRegions(flow).flatMap((region) => {
    const nodes: LangGraphNode[] = region.filter(isRun).map((at) => flow.nodeAt(at)!);
    const leaving = nodes.filter(mayLeave);
    const tools = leaving.find(({ isToolNode }) => isToolNode);
    // The model's node names the tools too, to bind them.
    const isByTool = ({ isToolNode, mentions, edge }: LangGraphNode): boolean =>
      (isToolNode === true || !mentions!(PAUSES, MAKES_TOOLS)) && !mentions!(LEAVES) && !hasPause(edge?.body);
    const callsModel = nodes.some((node) => !node.isToolNode && node.mentions!(/\bbindTools\b/));
    if (!tools || !leaving.every(isByTool) || !callsModel) return [];
    if (nodes.some(({ mentions }) => mentions!(FORCES_TOOLS))) return [];
    const { nodes: cycle, span } = loopIn(flow, region, new Set())!;
    return finding("no-exit", span, { cycle, tools: tools.name });
  });
}
