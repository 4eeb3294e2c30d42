import type { Cut } from "../check/bounds/cuts.js";
import type { Analysis } from "../check/index.js";
import { loopIn } from "../check/loops.js";
import { shortestPath } from "../check/model/digraph.js";
import { placesOf, type Flow } from "../check/model/flow.js";
import { countersOf } from "../check/model/tracking.js";
import { comparisonsAt } from "../check/termination.js";
import { plural, quote } from "../diagnostics/words.js";
import type { Span } from "../graph.js";

/** A loop, and the line that ends it. */
export interface Reason {
  cycle: string[];
  why: string;
  span: Span;
}

export function reasonsOf({ flow, termination: { proof, followed, unbounded } }: Analysis): Reason[] {
  const cuts = proof.cuts.flatMap((cut) => {
    const back = shortestPath(placesOf(cut.move), (at) => at === cut.move.from, flow.next);
    return back ? { cycle: flow.namesOn(back), ...whyOf(flow, cut) } : [];
  });
  const counters = countersOf(flow).map(({ name }) => name);
  const blocked = new Set(proof.cuts.map(({ move }) => move));
  const explored = followed.flatMap((group) => {
    const { nodes } = loopIn(flow, group, blocked)!;
    const tests = group
      .flatMap((at) => comparisonsAt(flow, at))
      .filter(({ kind, field }) => kind === "bound" && counters.includes(field));
    return tests.map(({ text, field, span }) => ({ cycle: nodes, why: counted(text, field), span }));
  });
  const open = unbounded.map((group) => {
    const { nodes, span } = loopIn(flow, group, blocked)!;
    return { cycle: nodes, why: "has nothing that is proved to end it", span };
  });
  return [...new Map([...cuts, ...explored, ...open].map((reason) => [JSON.stringify(reason), reason])).values()];
}

function counted(text: string, field: string): string {
  return `ends by \`${text}\`, since ${quote(field)} moves toward it on each lap`;
}

function whyOf(flow: Flow, cut: Cut): Omit<Reason, "cycle"> {
  const { from, span } = cut.move;
  if (cut.kind === "counter") {
    const test = comparisonsAt(flow, from).find(({ kind, field }) => kind === "bound" && field === cut.field);
    return { why: counted(test?.text ?? cut.field, cut.field), span: test?.span ?? span };
  }
  const { name, limit, body } = flow.nodeAt(from)!;
  if (cut.kind === "pause")
    return { why: `pauses at ${quote(name)} on each lap, which ends the call`, span: body.pauses[0]?.span ?? span };
  if (cut.max === Infinity) return { why: `has no bound, as the limit of ${quote(name)} says`, span: limit!.span };
  const per = limit!.per ? ` for each run of ${quote(limit!.per.node)}` : "";
  return { why: `ends by the limit of ${quote(name)}: ${plural(cut.max, "visit")}${per}`, span: limit!.span };
}
