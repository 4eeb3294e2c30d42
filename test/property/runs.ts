// Runs a spec with every sequence of choices, from the states that its runs can leave, and keeps the worst that it sees.
import { inspect } from "node:util";
import { memoryCheckpointer, resumeEach, type Bounds } from "graphc";
import { Dice, type Probe, type RandomSpec } from "../support/random-specs/index.js";
import { watchedGraph, type Watcher } from "./machine.js";

/** For one starting state: so many sequences of choices are taken in order, and if there are more, so many at random. */
const SEQUENCES = { inOrder: 60, atRandom: 30 };
/** A loop through a pause goes on as long as it is answered. */
const MOST_CALLS = 5;
/** A call is cut off after this many tasks. */
const RUNAWAY = 3000;
/** How many starting states are tried, and the tasks after which one gets no more runs. A thread costs far more. */
const BUDGETS = { plain: { starts: 6, tasks: 1000 }, thread: { starts: 4, tasks: 150 } };

const LISTS = [["a", "b", "c", "d", "e", "f"], [], ["a", "a"]];
const NUMBERS = [9, Number.NaN, 2];
const CHOSEN = new Error("chosen");
const BUSY = { large: new Error("401"), medium: new Error("503") } as Record<string, Error>;

/** Gives one of `options`. Choices of one `kind` are those that a loop may need to go the same way for ever. */
type Chooser = (options: number, kind: string) => number;

interface Trace {
  start: object | undefined;
  input: object;
  choices: number[];
}

export function describeRun(trace: Trace | undefined) {
  return inspect(trace, { breakLength: Infinity, depth: null, compact: true, maxArrayLength: 40 });
}

/** The worst that the runs of one spec have done. */
export class Worst {
  /** The most in one call, of `steps` and of the visits of each node, with a run that shows it. */
  figures = new Map<string, { count: number; trace: Trace }>();
  /** The first of each kind of trouble. `enforced` is a bound that an inner graph or a `run.call` would have enforced. */
  met: { [Kind in "conflict" | "unsetRead" | "stale" | "enforced" | "failure" | "cutOff"]?: string } = {};
  /** A first run has finished with no failure, conflict or unset read. */
  clean = false;
  /** Some sequences of choices were not tried. */
  capped = false;
  /** Some run was left paused. */
  unanswered = false;
  runs = 0;
  tasks = 0;
  /** The states that a run can leave behind, by their JSON. */
  starts = new Map<string, object | undefined>([["", undefined]]);

  most(figure: string) {
    return this.figures.get(figure)?.count ?? 0;
  }
}

class Run implements Watcher {
  private readonly trace: Trace;
  private readonly runaway = new AbortController();
  private readonly states = new Set<object>();
  private isClean: boolean;
  private root: any;
  /** These three are of the call under way. */
  private counts = new Map<string, number>();
  private executions = new Map<object, { step: number; counts: Map<string, number> }>();
  private tasks = 0;

  constructor(
    readonly start: object | undefined,
    private readonly worst: Worst,
    private readonly pick: Chooser,
  ) {
    this.trace = { start, input: {}, choices: [] };
    this.isClean = start === undefined;
  }

  async perform(graph: any, { inputs, pauses }: RandomSpec, outputsText: boolean) {
    const { worst, trace } = this;
    const given = Object.entries(inputs).map(([field, values]) => [field, this.choose(values, field)]);
    trace.input = Object.fromEntries(given.filter(([, value]) => value !== undefined));
    const context = this.probe();
    const thread = pauses && { thread: "thread", checkpointer: memoryCheckpointer() };
    const options = { context, signal: this.runaway.signal, ...thread };
    worst.runs++;
    try {
      let result = await graph.invoke(trace.input, options);
      for (let calls = 1; result.__interrupt__ && calls < MOST_CALLS; calls++) {
        [this.counts, this.executions, this.tasks] = [new Map(), new Map(), 0];
        const open = result.__interrupt__;
        const answered = open.length > 1 ? this.choose([open, open.slice(0, 1)], "questions") : open;
        const answer = this.choose([false, true], "answer");
        result = await graph.invoke(
          resumeEach(Object.fromEntries(answered.map(({ id }: any) => [id, answer]))),
          options,
        );
      }
      if (result.__interrupt__) worst.unanswered = true;
      else {
        if (outputsText) context.see(result.text);
        worst.clean ||= this.isClean;
      }
    } catch (error) {
      this.failed(error);
    }
    if (worst.met.cutOff) return;
    if (this.root) this.states.add(this.root.frame.state);
    for (const state of this.states) worst.starts.set(JSON.stringify({ ...state, note: undefined }), state);
  }

  task(node: string, execution: any, bounds: Bounds) {
    const { frame, parent } = execution;
    if (!this.executions.has(execution)) this.executions.set(execution, { step: 0, counts: new Map() });
    const own = this.executions.get(execution)!;
    const count = (figure: string, bound: number | null | undefined, name: string | undefined) => {
      if (name) this.count(name);
      own.counts.set(figure, (own.counts.get(figure) ?? 0) + 1);
      if (parent && own.counts.get(figure)! > (bound ?? Infinity))
        this.meet("enforced", `${execution.qualify(figure)} passes ${bound} in one entry`);
    };
    count(node, bounds.visits[node], execution.qualify(node));
    if (own.step !== frame.step) count("steps", bounds.steps, parent ? undefined : "steps");
    own.step = frame.step;
    if (!parent) this.states.add((this.root = execution).frame.state);
    this.worst.tasks++;
    if (++this.tasks > RUNAWAY) this.runaway.abort();
  }

  callFailed(error: any) {
    if (error.code === "limit") this.failed(error);
  }

  private count(figure: string) {
    const count = (this.counts.get(figure) ?? 0) + 1;
    this.counts.set(figure, count);
    if (count > this.worst.most(figure)) this.worst.figures.set(figure, { count, trace: this.trace });
  }

  private failed({ code, message }: any) {
    if (code === "aborted") this.meet("cutOff", `a call goes on past ${RUNAWAY} tasks`);
    else if (code === "stale") this.meet("stale", message);
    else if (code === "invalid-update" && message.includes("in the same step")) this.meet("conflict", message);
    else if (code !== "limit") this.meet("failure", `${code}: ${message}`);
    else if (message.includes("proved")) this.meet("enforced", message);
  }

  private meet(kind: keyof Worst["met"], what: string) {
    this.isClean = false;
    this.worst.met[kind] ??= `${what}, in the run ${describeRun(this.trace)}`;
  }

  private choose<T>(items: readonly T[], kind: string) {
    const choice = this.pick(items.length, kind);
    this.trace.choices.push(choice);
    return items[choice]!;
  }

  private probe(): Probe {
    return {
      pick: (options) => this.choose([...Array(options).keys()], `pick ${options}`),
      list: () => [...this.choose(LISTS, "list")],
      text: () => this.choose(["", "x"], "text"),
      number: () => this.choose(NUMBERS, "number"),
      see: (text) => {
        if (text === undefined) this.meet("unsetRead", "read an unset field");
      },
      fail: () => {
        this.isClean = false;
        return CHOSEN;
      },
      ask(model) {
        if (BUSY[model]) throw BUSY[model];
        return model === "local" ? "{}" : "no";
      },
      log() {},
      size: 3,
    };
  }
}

/** Calls `run` with each sequence of choices while the `spent` share of a budget is below 1. Says whether that was all. */
async function everySequence(run: (pick: Chooser) => Promise<void>, spent: () => number, dice: Dice) {
  const choices: { taken: number; options: number }[] = [];
  for (let count = 0; count < SEQUENCES.inOrder && spent() < 0.6; count++) {
    let at = 0;
    await run((options) => (choices[at++] ??= { taken: 0, options }).taken % options);
    while (choices.length > 0 && ++choices.at(-1)!.taken === choices.at(-1)!.options) choices.pop();
    if (choices.length === 0) return true;
  }
  for (let count = 0; count < SEQUENCES.atRandom && spent() < 1; count++) {
    // A long run needs the same choice on lap after lap, which even odds would seldom give.
    const habits: Record<string, number> = {};
    const percentHabitual = [100, 80, 0][count % 3]!;
    await run((options, kind) =>
      dice.chance(percentHabitual) ? (habits[kind] ??= dice.int(0, options - 1)) : dice.int(0, options - 1),
    );
  }
  return false;
}

/** Every pause and failure makes an error, whose stack would cost more than its run. */
export async function withoutStacks<T>(work: () => Promise<T>) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  return work().finally(() => (Error.stackTraceLimit = stackTraceLimit));
}

export async function worstOf(compiled: any, source: string, spec: RandomSpec) {
  const worst = new Worst();
  let current: Run;
  const graph = await watchedGraph(compiled, source, () => current);
  const outputsText = compiled.analysis.graph.output !== undefined;
  const budget = BUDGETS[spec.pauses ? "thread" : "plain"];
  const dice = new Dice(1);
  const tried = new Set<string>();
  while (tried.size < budget.starts && !worst.met.cutOff) {
    const untried = [...worst.starts.keys()].filter((key) => !tried.has(key));
    if (untried.length === 0) break;
    // The oldest states are the nearest to the initial one, and the newest are the furthest from it.
    const key = [untried[0]!, untried.at(-1)!, dice.of(untried)][tried.size % 3]!;
    tried.add(key);
    const before = worst.tasks;
    const run = (pick: Chooser) =>
      (current = new Run(worst.starts.get(key), worst, pick)).perform(graph, spec, outputsText);
    const spent = () => (worst.met.cutOff ? 1 : (worst.tasks - before) / budget.tasks);
    const isWhole = await withoutStacks(() => everySequence(run, spent, dice));
    worst.capped ||= !isWhole;
  }
  return worst;
}
