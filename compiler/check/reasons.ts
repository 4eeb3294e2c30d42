import { effectsOf } from "../graph/effects.js";
import type { Cut } from "./bounds/cuts.js";
import type { Analysis } from "./index.js";
import { comparisonsAt, loopIn } from "./loops.js";
import { askedBy, isRelative } from "./model/abstract.js";
import { shortestPath } from "../graph/digraph.js";
import type { Flow } from "./model/flow.js";
import { placesOf } from "./model/places.js";
import { transfersOf, testsIn } from "./model/tracking.js";
import { listOf, plural, quote } from "../diagnostics/words.js";
import type { Reason } from "../graph/proof.js";

export function reasonsOf({ flow, termination }: Analysis): Reason[] {
  const { proof, followed, measured, unbounded, variables } = termination;
  const cuts = proof.cuts.flatMap((cut) => {
    const back = shortestPath(placesOf(cut.move), (at) => at === cut.move.from, flow.next);
    return back ? { cycle: flow.namesOn(back), ...whyOf(flow, cut) } : [];
  });
  const blocked = new Set(proof.cuts.map(({ move }) => move));
  const explored = followed.flatMap((group): Reason[] => {
    const { nodes: cycle, span } = loopIn(flow, group, blocked)!;
    const moves = group.flatMap((at) => flow.moves[at]!);
    const transfersOn = transfersOf(flow, moves);
    const tested = new Set(testsIn(moves).flatMap(askedBy));
    const changing = variables
      .map(({ name }) => name)
      .filter((name) => tested.has(name) && transfersOn(name).length > 0);
    const tests = group
      .flatMap((at) => comparisonsAt(flow, at))
      .filter(({ variable }) => changing.includes(variable) && transfersOn(variable).some(isRelative));
    const counters = tests.map(({ text, variable, span: at }): Reason => {
      const size = measured.find(({ measure }) => measure.counter.name === variable)?.measure.size.name;
      return {
        cycle,
        why:
          size === undefined
            ? counted(flow, text, variable)
            : `ends by \`${text}\`, after as many laps as ${quote(size)} allows`,
        span: at,
      };
    });
    const others = changing.filter((name) => !tests.some(({ variable }) => variable === name));
    const why =
      others.length > 0
        ? `ends by what it writes to ${listOf(others)}, which brings it nearer to leaving on each lap`
        : "cannot come round, with the values that the state can have";
    return counters.length > 0 ? counters : [{ cycle, why, span }];
  });
  const open = unbounded.map((group) => {
    const { nodes, span } = loopIn(flow, group, blocked)!;
    return { cycle: nodes, why: "has nothing that is proved to end it", span };
  });
  return [...new Map([...cuts, ...explored, ...open].map((reason) => [JSON.stringify(reason), reason])).values()];
}

function counted(flow: Flow, text: string, variable: string): string {
  const { kind } = flow.variables.get(variable)!;
  const subject = kind === "visits" || kind === "steps" ? `the count of ${kind}` : quote(variable);
  return `ends by \`${text}\`, since ${subject} moves toward it on each lap`;
}

function whyOf(flow: Flow, cut: Cut): Omit<Reason, "cycle"> {
  const { from, span } = cut.move;
  if (cut.kind === "counter") {
    const test = comparisonsAt(flow, from).find(
      ({ kind, variable }) => kind !== "equality" && variable === cut.variable,
    );
    return { why: counted(flow, test?.text ?? cut.variable, cut.variable), span: test?.span ?? span };
  }
  const { name, limit, body } = flow.nodeAt(from)!;
  if (cut.kind === "pause")
    return {
      why: `pauses at ${quote(name)} on each lap, which ends the call`,
      span: effectsOf(body, "pause")[0]?.span ?? span,
    };
  if (cut.max === Infinity) return { why: `has no bound, as the limit of ${quote(name)} says`, span: limit!.span };
  const per = limit!.per ? ` for each run of ${quote(limit!.per.node)}` : "";
  return { why: `ends by the limit of ${quote(name)}: ${plural(cut.max, "visit")}${per}`, span: limit!.span };
}
