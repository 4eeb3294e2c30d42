// One `Send` that lacks several keys is one mistake.
import { groupBy } from "../../graph/collections.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

export function checkPayloads({ graph }: LangGraphAnalysis): LangGraphFinding[] {
  return [...groupBy(graph.lacks ?? [], ({ node, span }) => JSON.stringify([node, span])).values()].map((lacks) => {
    const worst = lacks.find(({ throws }) => throws) ?? lacks.find(({ meant }) => meant !== undefined) ?? lacks[0]!;
    const others = lacks.filter((lack) => lack !== worst).map(({ key }) => key);
    return finding("send-payload", worst.span, { ...worst, others });
  });
}
