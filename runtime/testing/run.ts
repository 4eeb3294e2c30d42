// A `run` for calling one node or router in a unit test.
import type { Run } from "../dsl/run.js";
import { checkAnswer, describeIssues } from "../dsl/schema.js";
import type { AnySpec } from "../dsl/spec.js";
import type { Tokens } from "../dsl/usage.js";
import { Pause, randomId } from "../engine/attempt.js";
import { GraphError, show } from "../dsl/errors.js";
import { idempotencyKey } from "../engine/features/keys.js";
import { memoryStore } from "../storage/memory/store.js";
import { RUN, usageIn } from "../usage/ledger.js";

export interface TestRunOptions<Context> extends Partial<
  Pick<Run, "node" | "step" | "visit" | "error" | "signal" | "thread" | "store" | "usage">
> {
  context?: Context;
  /** What `interrupt` returns, in order. Past the last, it throws. */
  answers?: readonly unknown[];
  /** Stands in for the graphs that the node gives to `run.call`. */
  call?: (spec: AnySpec, input: unknown) => unknown;
}

export interface TestRun<Context> extends Run<Context> {
  /** What the node has given to `emit` and to `interrupt`. */
  readonly emitted: unknown[];
  readonly questions: unknown[];
  /** The model of each `spend`, and the tokens that it has reported. */
  readonly spent: ({ model: string } & Partial<Tokens>)[];
}

export function testRun<Context = Record<string, never>>(options: TestRunOptions<Context> = {}): TestRun<Context> {
  const { context = {}, answers = [], call, node = "test", step = 1, visit = 1, error, thread } = options;
  const { signal = new AbortController().signal, store = memoryStore(), usage = usageIn(undefined, RUN) } = options;
  const [emitted, questions]: [unknown[], unknown[]] = [[], []];
  const spent: TestRun<Context>["spent"] = [];
  const kept = new Map<string, Promise<unknown>>();
  const seed = randomId();
  return {
    context: context as Context,
    node,
    step,
    visit,
    error,
    signal,
    thread,
    store,
    emitted,
    questions,
    usage,
    spent,
    emit: (data) => void emitted.push(data),
    interrupt(question, schema) {
      const index = questions.push(question) - 1;
      if (index >= answers.length)
        throw Object.assign(new Pause(), { message: `The node paused on ${show(question)}; give testRun an answer` });
      const result = checkAnswer(schema, answers[index]);
      if (!result.issues) return result.value as never;
      throw new GraphError("invalid-resume", `Answer ${index + 1} fails its schema: ${describeIssues(result.issues)}`);
    },
    once(key, fn) {
      const work = async (): Promise<unknown> => fn({ idempotencyKey: idempotencyKey(seed, key) });
      if (!kept.has(key))
        kept.set(
          key,
          work().catch((failure: unknown) => (kept.delete(key), Promise.reject(failure))),
        );
      return kept.get(key) as Promise<never>;
    },
    async spend<T>(
      model: string,
      fn: () => T,
      usageOf: (result: Awaited<T>) => Tokens | undefined,
    ): Promise<Awaited<T>> {
      const call = { model };
      spent.push(call);
      const result = await fn();
      Object.assign(call, usageOf(result));
      return result;
    },
    async call(spec, input) {
      if (!call) throw new Error("The node used run.call; give testRun a `call` that stands in for the graph");
      return (await call(spec, input)) as never;
    },
  };
}
