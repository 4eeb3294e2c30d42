// Says why what looks like the end of a loop is no proof. Each note states a fact that was checked.
import { groupBy } from "../graph/collections.js";
import { listOf, quote } from "../diagnostics/words.js";
import type { Change, Comparison, Effect, Test, Variable } from "../graph/graph.js";
import { bodyAt, comparisonsAt, type Loop } from "./loops.js";
import { isAbsolute, isInterval, isRelative, mayHold, testsOf } from "./model/abstract.js";
import { isRun, LEAVE, stageOf, type Flow, type Move } from "./model/flow.js";
import { inputTo, startOf } from "./model/starts.js";
import { testsIn } from "./model/tracking.js";

const MOST_NOTES = 3;

/** `around` are the places that a run can stay among, of which the loop is one cycle. */
export function notesOn(flow: Flow, loop: Loop, around: readonly number[], isExplored: boolean): string[] {
  const facts = new Facts(flow, loop, around);
  const notes = [...new Set([...aboutNodes(flow, loop), ...facts.aboutTests()])];
  if (notes.length === 0) notes.push(...facts.aboutTestsElsewhere());
  if (notes.length === 0)
    notes.push("nothing on this loop counts its laps or tests a part of the state that the compiler can follow");
  const isTested = testsIn(facts.nearby).length > 0;
  return isExplored || !isTested
    ? notes
    : [
        ...notes,
        "the graph has too many states to explore, so only a limit, a pause or a counter that moves one way is a proof here",
      ];
}

/** Limits and pauses that do not end a loop. */
function aboutNodes(flow: Flow, { places, moves }: Loop): string[] {
  return places.flatMap((at, index) => {
    const { name, limit, kind, body } = flow.nodeAt(at)!;
    const move = moves[index]!;
    if (move.kind === "else") return `once ${quote(name)} is spent, its \`else\` keeps the loop going`;
    if (kind === "each" && (limit ?? body.pauses.length > 0) && (isRun(at) || stageOf(at) === LEAVE)) {
      return `${quote(name)} is an \`each\` node, and a fan-out can be empty, so nothing on it ends a loop`;
    }
    if (!isRun(at))
      return bodyAt(flow, at)?.pauses.length
        ? `the router of ${quote(name)} calls interrupt, and only a node can pause`
        : [];
    if (limit?.per) return `the count of ${quote(name)} is set back each time that ${quote(limit.per.node)} runs`;
    if (body.pauses.length === 0) return [];
    return move.kind === "failure"
      ? `${quote(name)} can fail before it pauses, and its \`onError\` leads back`
      : `${quote(name)} does not call interrupt on every path`;
  });
}

function nameOf({ name, kind }: Variable): string {
  return kind === "visits" ? "`run.visit`" : kind === "steps" ? "`run.step`" : quote(name);
}

class Facts {
  readonly nearby: Move[];
  private readonly flow: Flow;
  private readonly loop: Loop;
  private readonly all: Move[];

  constructor(flow: Flow, loop: Loop, around: readonly number[]) {
    this.flow = flow;
    this.loop = loop;
    this.all = flow.liveMoves();
    this.nearby = [...new Set([...loop.places, ...around])].flatMap((at) => flow.moves[at]!);
  }

  aboutTests(): string[] {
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
    return [...new Set(notes)].slice(0, MOST_NOTES);
  }

  aboutTestsElsewhere(): string[] {
    const { flow, loop } = this;
    const elsewhere = flow.regionOf.get(loop.places[0]!)!.filter((at) => !loop.places.includes(at));
    return elsewhere
      .flatMap((at) =>
        comparisonsAt(flow, at).map(
          ({ text }) =>
            `\`${text}\` is tested ${isRun(at) ? "in" : "after"} ${quote(flow.nameAt(at))}, and this loop never passes through it`,
        ),
      )
      .slice(0, MOST_NOTES);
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
        .some((change) => change.variable === name && change.effects.length > 0 && test(change, move));
    return [...new Set(moves.filter(writes).map(({ from }) => this.flow.nameAt(from)))];
  }

  private withEffect(name: string, moves: readonly Move[], test: (effect: Effect) => boolean): string[] {
    return this.writers(name, moves, ({ effects }) => effects.some(test));
  }

  private isCounted(name: string): boolean {
    return this.withEffect(name, this.all, isRelative).length > 0;
  }

  private aboutComparison(comparison: Comparison): string {
    const { kind, text } = comparison;
    const isTurned =
      comparison.against !== undefined && !this.isCounted(comparison.variable) && this.isCounted(comparison.against);
    const [name, against] = isTurned
      ? [comparison.against!, comparison.variable]
      : [comparison.variable, comparison.against];
    const variable = this.flow.variables.get(name);
    if (kind === "computed" || !variable)
      return `\`${text}\` tests a number that is worked out from ${quote(name)}, and the compiler cannot tell that it moves on every lap`;
    const fault = this.aboutCounter(variable, `\`${text}\``);
    if (fault) return fault;
    const own = nameOf(variable);
    if (kind === "equality") return this.aboutEquality(own, `\`${text}\` tests with equality`);
    if (kind === "clamped")
      return `\`${text}\` tests ${own} against a run-time value that may be NaN, and is false for ever if it is; go on only while a test is true, as in \`count < ceiling\``;
    if (kind === "run-time") return this.aboutCeiling(`\`${text}\` tests ${own} against`, against);
    return !this.goesOnAnyway(name)
      ? `${own} does not move toward the end of the loop that \`${text}\` sets`
      : `the loop can go on whatever \`${text}\` says`;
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

  private aboutEquality(own: string, test: string): string {
    return `${test}, and ${own} is not shown to meet that value: it must not step over it, nor start past it as in a later run on the thread; >= or <= needs neither`;
  }

  private aboutCeiling(test: string, name: string | undefined): string {
    const ceiling = name === undefined ? undefined : this.flow.variables.get(name);
    if (!ceiling) return `${test} a run-time value, so it needs a limit as its ceiling`;
    const raisers = this.withEffect(
      ceiling.name,
      this.nearby,
      (effect) => effect.kind !== "move" || effect.scale !== 1 || effect.max > 0,
    );
    if (raisers.length > 0) return `${test} ${nameOf(ceiling)}, which ${listOf(raisers)} can raise on the way`;
    const given = inputTo(this.flow.graph, this.flow.entry, ceiling);
    const why = {
      listed: "is listed in `input`",
      unlisted: "can be given by any caller, since the graph has no `input` list",
      no: "is not held to a constant",
    };
    return ceiling.kind === "length"
      ? `${test} ${nameOf(ceiling)}, and the loop can go on after it has passed that`
      : `${test} a run-time value: ${nameOf(ceiling)} ${why[given]}. Clamp it with Math.min, or give the loop a limit`;
  }

  /** What keeps a number from moving one way from a known start, if anything does. */
  private aboutCounter(variable: Variable, test: string): string | undefined {
    const { flow, all, nearby } = this;
    const { name } = variable;
    const own = nameOf(variable);
    const isUnknown = (effect: Effect): boolean => effect.kind === "unknown";
    const [movers, near] = [this.withEffect(name, all, isRelative), this.withEffect(name, nearby, isRelative)];
    if (this.writers(name, all).length === 0) return `${test} tests ${own}, which no node writes`;
    const unknown = [nearby, all]
      .map((moves) => this.withEffect(name, moves, isUnknown))
      .find(({ length }) => length > 0);
    const isReduced = flow.graph.fields.some(
      (field) => field.name === variable.owner && field.kind === "reducer" && field.combine === "other",
    );
    if (unknown && isReduced)
      return `the compiler cannot follow what the reducer of ${quote(variable.owner)} makes of a write`;
    if (unknown) return `${listOf(unknown)} can write ${own} a value that the compiler cannot follow`;
    if (movers.length === 0) {
      const isOpen = (effect: Effect): boolean => effect.kind === "move" && effect.min < effect.max;
      const isFlag = variable.literals !== undefined || this.withEffect(name, nearby, isOpen).length > 0;
      return isFlag
        ? this.aboutValues(variable)
        : `no node counts ${own} up or down: it is only ever set to a constant, or left as it is`;
    }
    // A clamp, or the first write to what was unset, hangs on the counter itself.
    const isReset = ({ effects }: Change, { when }: Move): boolean =>
      effects.some(isAbsolute) &&
      !testsOf(when).some((one) => one.variable === name || one.variable === variable.owner);
    const resetters = this.writers(name, nearby, isReset);
    if (resetters.length > 0) return `${own} is reset on the way, by ${listOf(resetters)}`;
    if (near.length === 0) return `${own} is moved by ${listOf(movers)}, and this loop never passes through there`;
    const isSure = ({ sure, effects }: Change): boolean =>
      sure && effects.every((effect) => isRelative(effect) && (effect.min > 0 || effect.max < 0));
    const steady = near.filter((node) =>
      nearby.every(
        (move) =>
          flow.nameAt(move.from) !== node ||
          !isRun(move.from) ||
          this.writers(name, [move], isSure).length > 0 ||
          this.writers(name, [move], (change) => change.effects.every(isAbsolute)).length > 0,
      ),
    );
    if (steady.length === 0) return `${own} is moved on only some of the paths through ${listOf(near)}`;
    if (!steady.some((node) => this.loop.nodes.includes(node)))
      return `${own} is moved by ${listOf(steady)}, and this loop never passes through there`;
    const directions = [1, -1].filter(
      (sign) =>
        this.withEffect(name, nearby, (effect) => isRelative(effect) && sign * (sign > 0 ? effect.max : effect.min) > 0)
          .length > 0,
    );
    if (directions.length > 1) return `${own} is moved both up and down, by ${listOf(near)}`;
    if (variable.kind !== "value") return undefined;
    if (inputTo(flow.graph, flow.entry, variable) === "listed")
      return `${quote(variable.owner)} is listed in \`input\`, so it can start anywhere and needs a limit as its ceiling`;
    const start = startOf(flow.entry, variable);
    if (
      flow.entry.values.has(name) &&
      (!isInterval(start) || (directions[0] === 1 ? start.low === -Infinity : start.high === Infinity))
    )
      return `${own} is handed in by the parent graph, which can start it anywhere, so it needs a limit as its ceiling`;
    return start ? undefined : `the initial value of ${own} is not a constant`;
  }

  private aboutFlag(test: Test): string | undefined {
    const variable = this.flow.variables.get(test.variable);
    if (!variable) return undefined;
    const { name } = variable;
    const own = nameOf(variable);
    if (this.isCounted(name))
      return (
        this.aboutCounter(variable, "the loop") ??
        (test.kind === "truthy" ? this.aboutEquality(own, `${own} is tested for truth`) : undefined)
      );
    return this.aboutValues(variable, test.kind === "truthy");
  }

  /** Of a variable that is set, and not counted. */
  private aboutValues(variable: Variable, isTestedForTruth = false): string {
    const { flow, nearby } = this;
    const { name } = variable;
    const own = nameOf(variable);
    const writers = this.writers(name, nearby);
    if (writers.length === 0) return `the loop tests ${own}, and no node that it keeps coming back to writes that`;
    const empty = this.withEffect(name, nearby, (effect) => effect.kind === "unknown" && effect.is === "set");
    if (empty.length > 0 && isTestedForTruth)
      return `${listOf(empty)} can write ${own} an empty text or 0, which a test for truth takes for unset; test it with \`=== undefined\``;
    const unknown = this.withEffect(name, nearby, (effect) =>
      effect.kind === "unknown" ? effect.is !== "truthy" : effect.kind === "move" && effect.min < effect.max,
    );
    if (unknown.length > 0)
      return `what ${listOf(unknown)} writes to ${own} is known only at run time, and can keep the loop going on every lap`;
    const skips = (node: string): boolean =>
      nearby.some(
        (move) =>
          isRun(move.from) &&
          flow.nameAt(move.from) === node &&
          this.writers(name, [move], ({ sure }) => sure).length === 0,
      );
    if (writers.some(skips))
      return `${own} is written on only some of the paths through ${listOf(writers.filter(skips))}`;
    return `the loop can come round again after ${listOf(writers, "or")} has written ${own}`;
  }
}
