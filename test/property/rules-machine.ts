// Runs the module that is generated for a spec with every sequence of choices: with no rule, to trace it, or with some of them.
import path from "node:path";
import { compileFunction } from "node:vm";
import { transformSync } from "esbuild";
import * as dsl from "graphc";
import * as runtime from "graphc/runtime";
import { proofOf } from "../../dist/compiler/check/proof.js";
import { emit } from "../../dist/compiler/emit/index.js";
import { typesOf } from "../../dist/compiler/read/spec/graph-types.js";
import { NUMBERS, type Choices, type RuledSpec } from "../support/random-specs/ruled.js";

export type State = Record<string, unknown>;

/** One run of a graph, or one attempt at a subgraph. */
export interface Trace {
  steps: { state: State; visits: Map<string, Visit>; isCommitted: boolean }[];
  hasEnded: boolean;
}

/** All the tasks of a node in one step. */
export interface Visit {
  hasFailed: boolean;
  writes: string[];
  attempts: Trace[];
}

export interface Start {
  /** What an earlier run on the thread has left. */
  left: State | undefined;
  input: State;
}

const CHOSEN = new Error("chosen");

function load(text: string) {
  const body = compileFunction(transformSync(text, { loader: "ts", format: "cjs" }).code, ["module", "require"]);
  return (require: (specifier: string) => unknown) => {
    const module = { exports: {} as any };
    body(module, require);
    return module.exports;
  };
}

/** The trace of the call under way is kept on its context. */
function traceOf({ parent, path: around, call }: any): Trace {
  return parent ? visitAt(parent, around.at(-1)).attempts.at(-1)! : call.context.trace;
}

function visitAt(execution: any, node: string): Visit {
  return traceOf(execution).steps[execution.frame.step - 1]!.visits.get(node)!;
}

function tracing(stepper: any) {
  return {
    ...stepper,
    route(execution: any) {
      const { frame, parent } = execution;
      if (frame.step > 0) traceOf(execution).steps.at(-1)!.isCommitted = true;
      else if (parent) visitAt(parent, execution.path.at(-1)).attempts.push({ steps: [], hasEnded: false });
      for (const { node, failure, update, updates = [update ?? {}] } of frame.step > 0 ? frame.exits : []) {
        const visit = visitAt(execution, node);
        visit.hasFailed ||= failure !== undefined;
        visit.writes.push(...updates.flatMap(Object.keys));
      }
      if (!parent) execution.call.context.states.push(frame.state);
      return stepper.route(execution);
    },
    admit(execution: any) {
      stepper.admit(execution);
      const { state, tasks } = execution.frame;
      const visits = new Map<string, Visit>(
        tasks.map(({ node }: any) => [node, { hasFailed: false, writes: [], attempts: [] }]),
      );
      if (tasks.length > 0) traceOf(execution).steps.push({ state, visits, isCommitted: false });
      else traceOf(execution).hasEnded = true;
    },
  };
}

export class Machines {
  /** The spec's own object. */
  readonly spec: any;
  private readonly module: ReturnType<typeof load>;
  private readonly exports: unknown;
  private left: State | undefined;

  static async of({ file, analysis }: any, source: string, ruled: RuledSpec) {
    const output = path.join(path.dirname(file), "../generated", path.basename(file));
    return new Machines(
      source,
      await emit(proofOf(analysis), { spec: file, output, importExtension: ".js" }, typesOf),
      ruled,
    );
  }

  private constructor(
    source: string,
    generated: string,
    private readonly ruled: RuledSpec,
  ) {
    this.exports = load(source)(() => dsl);
    this.spec = (this.exports as any).default;
    this.module = load(generated);
  }

  /** It has none of the code that enforces rules. */
  traced() {
    return this.graph({
      withRules: (machine: unknown) => machine,
      stateMachine: (source: any) => runtime.stateMachine({ ...source, stepper: tracing(source.stepper) }),
    });
  }

  /** It enforces some of the spec's own rule objects. */
  enforcing(kept: ReadonlySet<unknown>) {
    const only = (rules: object) =>
      Object.fromEntries(
        Object.entries(rules).map(([node, all]) => [node, [all].flat().filter((one) => kept.has(one))]),
      );
    return this.graph({ withRules: (machine: any, rules = {}) => runtime.withRules(machine, only(rules)) });
  }

  private graph(replaced: object) {
    // An earlier state takes the place of the initial one, which saves the cost of a thread.
    const define = (name: string, spec: unknown, factory: any) =>
      runtime.define(name, spec, (given) => {
        const root = factory(given);
        return { ...root, initial: () => ({ ...(this.left ?? root.initial()) }) };
      });
    const library = { ...runtime, define, ...replaced };
    return this.module((specifier) => (specifier === "graphc/runtime" ? library : this.exports)).default;
  }

  /** One run, across its pauses. Gives its trace, the states that it could have left, and its error. */
  async run(graph: any, { left, input }: Start, choose: (options: number) => number, thread = this.newThread()) {
    let isOver = false;
    const pick = (options: number) => (isOver ? 0 : choose(options));
    const choices: Choices = {
      pick,
      number: () => NUMBERS[pick(NUMBERS.length)]!,
      list: () => [1, 2].slice(0, pick(3)),
      fail: () => CHOSEN,
    };
    const seen = { trace: { steps: [], hasEnded: false } as Trace, states: [] as State[] };
    const options = { context: { ...choices, ...seen }, ...thread };
    this.left = left;
    let error: { code: string; message: string } | undefined;
    try {
      let result = await graph.invoke(input, options);
      while (result.__interrupt__) {
        const answers = result.__interrupt__.map(({ id }: any) => [id, pick(2) === 0]);
        result = await graph.invoke(dsl.resumeEach(Object.fromEntries(answers)), options);
      }
    } catch (thrown) {
      error = thrown as typeof error;
    }
    isOver = true;
    return { ...seen, error };
  }

  newThread(isNeeded = this.ruled.pauses): object {
    return isNeeded ? { thread: "thread", checkpointer: dsl.memoryCheckpointer() } : {};
  }
}

/** Every sequence of choices in turn. Each must be used up before the next is asked for. */
export function* everySequence(): Generator<{ choose: (options: number) => number; taken: number[] }> {
  const choices: { taken: number; options: number }[] = [];
  do {
    const taken: number[] = [];
    const choose = (options: number) => {
      taken.push((choices[taken.length] ??= { taken: 0, options }).taken % options);
      return taken.at(-1)!;
    };
    yield { choose, taken };
    while (choices.length > 0 && ++choices.at(-1)!.taken === choices.at(-1)!.options) choices.pop();
  } while (choices.length > 0);
}
