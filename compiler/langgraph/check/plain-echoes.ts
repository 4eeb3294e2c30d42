// The echoes in code that could not be followed. It is not known which of its paths a run takes, so they are warnings.
import { groupBy } from "../../graph/collections.js";
import { writesIn } from "../read/model.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

export function checkPlainEchoes({ graph }: LangGraphAnalysis): LangGraphFinding[] {
  return graph.nodes.flatMap((node) => {
    // A helper may be followed for one call and given up for the next.
    const known = writesIn(node).filter(({ echo }) => echo);
    const echoes = (node.plainEchoes ?? []).filter(
      ({ span }) => !known.some((write) => write.span.file === span.file && write.span.line === span.line),
    );
    return [...groupBy(echoes, ({ span }) => JSON.stringify(span)).values()].map((all) =>
      finding("state-echo", all[0]!.span, { node: node.name, fields: [...new Set(all.map(({ field }) => field))] }),
    );
  });
}
