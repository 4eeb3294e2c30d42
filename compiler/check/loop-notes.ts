// Finds why what looks like the end of a loop is no proof. Each note states a fact that was checked.
import { groupBy, uniqueBy } from "../graph/collections.js";
import type { LoopNote, VariableName } from "../diagnostics/wording/loops.js";
import { hasPause } from "../graph/effects.js";
import type { Change, Comparison, Transfer, Test, Variable } from "../graph/graph.js";
import { bodyAt, comparisonsAt, type Loop } from "./loops.js";
import { isAbsolute, isInterval, isRelative, mayHold, testsOf } from "./model/abstract.js";
import type { Flow } from "./model/flow.js";
import { isRun, LEAVE, stageOf, type Move } from "./model/places.js";
import { inputTo, startOf } from "./model/starts.js";
import { testsIn } from "./model/tracking.js";

const MOST_NOTES = 3;

/** `around` are the places that a run can stay among, of which the loop is one cycle. */
export function notesOn(flow: Flow, loop: Loop, around: readonly number[], isExplored: boolean): LoopNote[] {
  const facts = new Facts(flow, loop, around);
  const notes = uniqueBy([...aboutNodes(flow, loop), ...facts.aboutTests()], JSON.stringify);
  if (notes.length === 0) notes.push(...facts.aboutTestsElsewhere());
  if (notes.length === 0) notes.push({ kind: "no-test" });
  if (!isExplored && testsIn(facts.nearby).length > 0) notes.push({ kind: "unexplored" });
  return notes;
}

/** Limits and pauses that do not end a loop. */
function aboutNodes(flow: Flow, { places, moves }: Loop): LoopNote[] {
  return places.flatMap((at, index): LoopNote | [] => {
    const { name: node, limit, kind, body } = flow.nodeAt(at)!;
    const move = moves[index]!;
    if (move.kind === "else") return { kind: "else-loops", node };
    if (kind === "each" && (limit ?? hasPause(body)) && (isRun(at) || stageOf(at) === LEAVE))
      return { kind: "fan-out", node };
    if (!isRun(at)) return hasPause(bodyAt(flow, at)) ? { kind: "router-pause", node } : [];
    if (limit?.per) return { kind: "limit-reset", node, per: limit.per.node };
    return hasPause(body) ? { kind: move.kind === "failure" ? "fails-first" : "may-not-pause", node } : [];
  });
}

function nameOf({ name, kind }: Variable): VariableName {
  return kind === "visits" ? { count: "visit" } : kind === "steps" ? { count: "step" } : name;
}

class Facts {
  readonly nearby: Move[];
  private readonly flow: Flow;
  private readonly loop: Loop;
  private readonly all: readonly Move[];

  constructor(flow: Flow, loop: Loop, around: readonly number[]) {
    this.flow = flow;
    this.loop = loop;
    this.all = flow.liveMoves();
    this.nearby = [...new Set([...loop.places, ...around])].flatMap((at) => flow.moves[at]!);
  }

  aboutTests(): LoopNote[] {
    const { flow, loop } = this;
    const comparisons = loop.places.flatMap((at) => bodyAt(flow, at)?.comparisons ?? []);
    const compared = new Set(comparisons.flatMap(({ variable, against = variable }) => [variable, against]));
    const tests = testsIn(loop.places.flatMap((at) => flow.moves[at]!)).filter(
      ({ variable }) => !compared.has(variable),
    );
    // One test is listed for each thing that its ceiling can be, and a constant is not what makes it fail.
    const byText = groupBy(comparisons, ({ text }) => text);
    const notes = [
      ...[...byText.values()].map((all) => this.aboutComparison(all.find(({ kind }) => kind !== "bound") ?? all[0]!)),
      ...[...groupBy(tests, ({ variable }) => variable).values()].flatMap(([test]) => this.aboutFlag(test!) ?? []),
    ];
    return uniqueBy(notes, JSON.stringify).slice(0, MOST_NOTES);
  }

  aboutTestsElsewhere(): LoopNote[] {
    const { flow, loop } = this;
    const elsewhere = flow.regionOf.get(loop.places[0]!)!.filter((at) => !loop.places.includes(at));
    const notes = elsewhere.flatMap((at) => {
      const where = { kind: "test-elsewhere", node: flow.nameAt(at), isRouter: !isRun(at) } as const;
      return comparisonsAt(flow, at).map(({ text }) => ({ ...where, test: text }));
    });
    return notes.slice(0, MOST_NOTES);
  }

  /** The nodes that make a change of some kind to a variable, among some moves. */
  private writers(
    name: string,
    moves: readonly Move[],
    test: (change: Change, move: Move) => boolean = () => true,
  ): string[] {
    const writes = (move: Move): boolean =>
      this.flow
        .changesOf(move)
        .some((change) => change.variable === name && change.transfers.length > 0 && test(change, move));
    return [...new Set(moves.filter(writes).map(({ from }) => this.flow.nameAt(from)))];
  }

  private withTransfer(name: string, moves: readonly Move[], test: (transfer: Transfer) => boolean): string[] {
    return this.writers(name, moves, ({ transfers }) => transfers.some(test));
  }

  private isCounted(name: string): boolean {
    return this.withTransfer(name, this.all, isRelative).length > 0;
  }

  private aboutComparison(comparison: Comparison): LoopNote {
    const { kind, text: test } = comparison;
    const isTurned =
      comparison.against !== undefined && !this.isCounted(comparison.variable) && this.isCounted(comparison.against);
    const [name, against] = isTurned
      ? [comparison.against!, comparison.variable]
      : [comparison.variable, comparison.against];
    const counter = this.flow.variables.get(name);
    if (kind === "computed" || !counter) return { kind: "computed", test, variable: name };
    const fault = this.aboutCounter(counter, test);
    if (fault) return fault;
    const variable = nameOf(counter);
    if (kind === "equality") return { kind, test, variable };
    if (kind === "clamped") return { kind: "ceiling-nan", test, variable };
    if (kind === "run-time") return this.aboutCeiling(test, variable, against);
    return this.goesOnAnyway(name) ? { kind: "test-ignored", test } : { kind: "wrong-way", test, variable };
  }

  /** Whether the loop can be gone round with a variable very high, and also with it very low. */
  private goesOnAnyway(name: string): boolean {
    const { flow, loop } = this;
    const goesOn = (value: number): boolean =>
      loop.places.every((at, index) =>
        flow.moves[at]!.some(
          ({ when, to }) =>
            to.some(({ place }) => place === loop.places[(index + 1) % loop.places.length]) &&
            mayHold(when, (other) => (other === name ? { low: value, high: value } : undefined)),
        ),
      );
    return goesOn(2 ** 60) && goesOn(-(2 ** 60));
  }

  private aboutCeiling(test: string, variable: VariableName, name: string | undefined): LoopNote {
    const other = name === undefined ? undefined : this.flow.variables.get(name);
    if (!other) return { kind: "ceiling-unknown", test, variable };
    const raises = (transfer: Transfer): boolean =>
      transfer.kind !== "move" || transfer.scale !== 1 || transfer.max > 0;
    const ceiling = { variable: nameOf(other), nodes: this.withTransfer(other.name, this.nearby, raises) };
    if (ceiling.nodes.length > 0) return { kind: "ceiling-raised", test, variable, ceiling };
    if (other.kind === "length") return { kind: "ceiling-passed", test, variable, ceiling };
    return { kind: "ceiling-given", test, variable, ceiling, given: inputTo(this.flow.graph, this.flow.entry, other) };
  }

  /** What keeps a number from moving one way from a known start, if anything does. */
  private aboutCounter(counter: Variable, test?: string): LoopNote | undefined {
    const { flow, all, nearby } = this;
    const { name, owner } = counter;
    const variable = nameOf(counter);
    if (this.writers(name, all).length === 0) return { kind: "unwritten", test, variable };
    const unknown = [nearby, all]
      .map((moves) => this.withTransfer(name, moves, ({ kind }) => kind === "unknown"))
      .find(({ length }) => length > 0);
    const field = flow.graph.fields.find((one) => one.name === owner);
    if (unknown && field?.kind === "reducer" && field.combine === "other")
      return { kind: "unknown-reducer", variable: owner };
    if (unknown) return { kind: "unknown-write", variable, nodes: unknown };
    const [movers, near] = [this.withTransfer(name, all, isRelative), this.withTransfer(name, nearby, isRelative)];
    if (movers.length === 0) {
      const isFlag = counter.literals !== undefined || this.withTransfer(name, nearby, isRange).length > 0;
      return isFlag ? this.aboutValues(counter) : { kind: "uncounted", variable };
    }
    // A clamp, or the first write to what was unset, hangs on the counter itself.
    const isReset = ({ transfers }: Change, { when }: Move): boolean =>
      transfers.some(isAbsolute) && !testsOf(when).some((one) => one.variable === name || one.variable === owner);
    const resetters = this.writers(name, nearby, isReset);
    if (resetters.length > 0) return { kind: "reset", variable, nodes: resetters };
    if (near.length === 0) return { kind: "moved-elsewhere", variable, nodes: movers };
    const isSteady = ({ sure, transfers }: Change): boolean =>
      transfers.every(isAbsolute) ||
      (sure && transfers.every((one) => isRelative(one) && (one.min > 0 || one.max < 0)));
    const steady = near.filter((node) => this.alwaysWrites(node, name, isSteady));
    if (steady.length === 0) return { kind: "moved-sometimes", variable, nodes: near };
    if (!steady.some((node) => this.loop.nodes.includes(node)))
      return { kind: "moved-elsewhere", variable, nodes: steady };
    const rises = this.withTransfer(name, nearby, (transfer) => isRelative(transfer) && transfer.max > 0).length > 0;
    const falls = this.withTransfer(name, nearby, (transfer) => isRelative(transfer) && transfer.min < 0).length > 0;
    if (rises && falls) return { kind: "moved-both-ways", variable, nodes: near };
    if (counter.kind !== "value") return undefined;
    if (inputTo(flow.graph, flow.entry, counter) === "listed") return { kind: "start-input", variable: owner };
    const start = startOf(flow.entry, counter);
    const isUnbounded = !isInterval(start) || (rises ? start.low === -Infinity : start.high === Infinity);
    if (flow.entry.values.has(name) && isUnbounded) return { kind: "start-parent", variable };
    return start ? undefined : { kind: "start-unknown", variable };
  }

  private aboutFlag(test: Test): LoopNote | undefined {
    const flag = this.flow.variables.get(test.variable);
    if (!flag) return undefined;
    const isTruthy = test.kind === "truthy";
    if (!this.isCounted(flag.name)) return this.aboutValues(flag, isTruthy);
    return this.aboutCounter(flag) ?? (isTruthy ? { kind: "equality", variable: nameOf(flag) } : undefined);
  }

  /** Of a variable that is set, and not counted. */
  private aboutValues(flag: Variable, isTestedForTruth = false): LoopNote {
    const { nearby } = this;
    const { name } = flag;
    const variable = nameOf(flag);
    const writers = this.writers(name, nearby);
    if (writers.length === 0) return { kind: "flag-unwritten", variable };
    const empty = this.withTransfer(name, nearby, (transfer) => transfer.kind === "unknown" && transfer.is === "set");
    if (empty.length > 0 && isTestedForTruth) return { kind: "flag-falsy", variable, nodes: empty };
    const isUnknown = (transfer: Transfer): boolean =>
      transfer.kind === "unknown" ? transfer.is !== "truthy" : isRange(transfer);
    const unknown = this.withTransfer(name, nearby, isUnknown);
    if (unknown.length > 0) return { kind: "flag-unknown", variable, nodes: unknown };
    const skippers = writers.filter((node) => !this.alwaysWrites(node, name, ({ sure }) => sure));
    if (skippers.length > 0) return { kind: "flag-sometimes", variable, nodes: skippers };
    return { kind: "flag-ignored", variable, nodes: writers };
  }

  /** Whether a node makes a change of some kind to a variable, however it finishes. */
  private alwaysWrites(node: string, name: string, test: (change: Change) => boolean): boolean {
    const moves = this.nearby.filter(({ from }) => isRun(from) && this.flow.nameAt(from) === node);
    return moves.every((move) => this.writers(name, [move], test).length > 0);
  }
}

function isRange(transfer: Transfer): boolean {
  return transfer.kind === "move" && transfer.min < transfer.max;
}
