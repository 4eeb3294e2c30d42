// One request of a model, as a call in each run that it is made inside.
import { AsyncLocalStorageProviderSingleton as Storage } from "@langchain/core/singletons";
import type { ModelName } from "../../../dsl/usage.js";
import type { Attempt } from "../../../engine/attempt.js";
import { startModelCall, unblocking, type ModelCall, type ModelCallResult } from "../../../usage/index.js";
import { readAhead, scopes, type MeterScope, type OpenStream } from "./scope.js";
import { nameOf, readResult, type Generated, type Model, type Reported } from "./usage.js";

/** A method of a model that sends a request, and what it is given. */
export type Send = (this: unknown, ...args: unknown[]) => unknown;
export type SendArguments = [input: unknown, options: { signal?: AbortSignal } | undefined, ...rest: unknown[]];

export type Ending = Pick<ModelCallResult, "failed" | "cutOff">;

/** These come of a request that the provider may have served. OpenAI's client throws the last on a reply that is cut off. */
const MAY_HAVE_COST = /Abort|Timeout|FinishReason/;

export class MeteredRequest {
  readonly reported: Reported = {};
  private readonly calls = new Map<Attempt, ModelCall>();
  private readonly scope: MeterScope;
  private readonly model: Model;
  private readonly name: ModelName;
  private readonly signal: AbortSignal | undefined;

  constructor(scope: MeterScope, model: Model, options: SendArguments[1]) {
    // A callback runs amid a model's code and is no part of it. LangChain gives it no implicit config.
    this.scope = scope.sending && !Storage.getInstance().getStore() ? { ...scope, sending: undefined } : scope;
    this.model = model;
    this.name = nameOf(model, options);
    this.signal = options?.signal;
  }

  /** Gives what to wait for before the request leaves. The first that a model's own code makes is that model's call. */
  start(streams: Iterable<OpenStream>): Promise<void> | undefined {
    const { attempts, sending } = this.scope;
    const turn = sending || attempts.length > 1 ? this.startInEach() : this.startIn(attempts[0]!);
    const others = turn ? [...streams] : [];
    return others.length > 0 ? unblocking(turn!, () => readAhead(others)) : turn;
  }

  private startIn(attempt: Attempt): Promise<void> | undefined {
    const call = startModelCall(attempt, this.name);
    if (call instanceof Promise) return call.then((started) => void this.calls.set(attempt, started));
    this.calls.set(attempt, call);
    return undefined;
  }

  private async startInEach(): Promise<void> {
    const { attempts, sending } = this.scope;
    for (const [attempt, call] of sending?.calls ?? []) this.calls.set(attempt, call);
    sending?.calls.clear();
    const own = attempts.filter((attempt) => !this.calls.has(attempt));
    try {
      for (const attempt of own) await this.startIn(attempt);
    } catch (error) {
      for (const attempt of own) await this.calls.get(attempt)?.takeBack();
      // What is left to finish is the call of a model around this one, which may have sent a request of its own.
      await this.finish({ failed: true });
      throw error;
    }
  }

  /** Runs some of the model's own code. */
  within<T>(work: () => T): T {
    return scopes.run({ ...this.scope, sending: { model: this.model, calls: this.calls } }, work);
  }

  /** Some clients end an aborted stream as if it were whole. */
  ended(): Ending {
    return { cutOff: this.signal?.aborted && !this.reported.tokens };
  }

  failedWith(error: unknown): Ending {
    const kind = error instanceof Error ? `${error.name} ${error.constructor.name}` : "";
    return { failed: true, cutOff: this.signal?.aborted || MAY_HAVE_COST.test(kind) };
  }

  /** Only the first time counts. */
  finish(ending: Ending): Promise<unknown> | undefined {
    const calls = [...this.calls];
    this.calls.clear();
    const { sending } = this.scope;
    const { tokens, name = this.name.name } = this.reported;
    // One method of a model may send the request, and the one that called it add the usage.
    if (sending?.model === this.model && !tokens && !ending.failed && !ending.cutOff) {
      for (const [attempt, call] of calls) sending.calls.set(attempt, call);
      return undefined;
    }
    // What a stream has reported before it was cut off is not all that it has used.
    const result = { ...ending, tokens: ending.cutOff ? undefined : tokens, model: { ...this.name, name } };
    return calls.length === 1
      ? calls[0]![1].finish(result)
      : Promise.all(calls.map(async ([, call]) => call.finish(result)));
  }
}

/** Meters `_generate`. A text model is given all its prompts at once, and is asked for each apart. */
export function meteredResult(scope: MeterScope, model: Model, send: Send, args: SendArguments): Promise<Generated> {
  const [input, ...rest] = args;
  const prompts = model._modelType() === "base_llm" ? (input as string[]) : [];
  if (prompts.length <= 1) return generate(scope, model, send, args);
  return Promise.all(prompts.map((prompt) => generate(scope, model, send, [[prompt], ...rest]))).then(joined);
}

async function generate(scope: MeterScope, model: Model, send: Send, args: SendArguments): Promise<Generated> {
  const request = new MeteredRequest(scope, model, args[1]);
  const turn = request.start(scope.streams);
  if (turn) await turn;
  let result: Generated;
  try {
    result = (await request.within(() => send.apply(model, args))) as Generated;
    readResult(request.reported, result);
  } catch (error) {
    await request.finish(request.failedWith(error));
    throw error;
  }
  const saving = request.finish(request.ended());
  if (saving) await saving;
  return result;
}

function joined(results: Generated[]): Generated {
  const tokenUsage: Record<string, number> = {};
  for (const [key, count = 0] of results.flatMap(({ llmOutput }) => Object.entries(llmOutput?.tokenUsage ?? {})))
    tokenUsage[key] = (tokenUsage[key] ?? 0) + count;
  const { llmOutput } = results[0]!;
  return {
    generations: results.flatMap(({ generations }) => generations as never[]),
    ...(llmOutput && { llmOutput: { ...llmOutput, tokenUsage } }),
  };
}
