// One request of a model, as a call in each run that it is made inside.
import type { Run } from "../../dsl/run.js";
import type { ModelName } from "../../dsl/usage.js";
import { Attempt } from "../../engine/attempt.js";
import { startModelCall, type ModelCall, type ModelCallResult } from "../../usage/index.js";
import { optionsOf } from "./options.js";
import {
  reasonOf,
  tokensOf,
  type CallParams,
  type ProviderFinish,
  type ProviderModel,
  type ProviderPart,
} from "./provider.js";
import { Reply } from "./replies.js";
import type { OpenRequest, RequestScope } from "./scope.js";
import { emitToken, isStreamed } from "./tokens.js";

/** By the signal that each gives its model, which any middleware on the way passes on. */
const senders = new WeakMap<AbortSignal, ProviderRequest>();

/** What the runs of one call to a graph have in common. */
function callOf(run: Run): object {
  return run instanceof Attempt ? run.execution.call : run;
}

/** The request that has sent these, if it is already counted in the call of `run`. */
export function senderOf({ abortSignal }: CallParams, run: Run): ProviderRequest | undefined {
  const sender = abortSignal && senders.get(abortSignal);
  const counts = sender?.scopes.some((scope) => callOf(scope.run) === callOf(run));
  return counts ? sender : sender && senderOf(sender.given, run);
}

export class ProviderRequest implements OpenRequest {
  readonly given: CallParams;
  /** Its own comes first. */
  readonly scopes: readonly RequestScope[];
  readonly reply = new Reply();
  isQuiet = false;
  /** As the reply names it. */
  modelId: string | undefined;
  private readonly scope: RequestScope;
  private readonly model: ModelName;
  private readonly isStream: boolean;
  private readonly controller = new AbortController();
  private readonly onAbort = (): void => this.abort(this.given.abortSignal!.reason);
  private calls: ModelCall[] = [];
  /** It has failed, and is still a call if the SDK does not send it again. */
  private isSetAside = false;

  constructor(scope: RequestScope, { modelId, provider }: ProviderModel, given: CallParams, isStream: boolean) {
    this.scope = scope;
    this.scopes = [scope, ...scope.around.filter(({ run }) => !senderOf(given, run))];
    // A provider's name ends in that of its API, as in `anthropic.messages`.
    this.model = { name: modelId, provider: provider?.split(".")[0] };
    this.given = given;
    this.isStream = isStream;
    senders.set(this.signal, this);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** Waits for its turn under the budgets, and gives what the model is to be sent. */
  async start(): Promise<CallParams> {
    const { scope, given } = this;
    scope.check();
    const earlier = [...scope.requests].find(
      (one): one is ProviderRequest => one instanceof ProviderRequest && this.repeats(one),
    );
    if (earlier) earlier.isSetAside = false;
    try {
      for (const { run } of this.scopes) this.calls.push(await startCall(run, this.model, earlier !== undefined));
      scope.check();
      given.abortSignal?.throwIfAborted();
    } catch (error) {
      if (earlier) earlier.isSetAside = true;
      this.note(error);
      this.scopes[this.calls.length]?.note(error);
      for (const call of this.calls.splice(0)) await call.takeBack();
      throw error;
    }
    if (earlier) {
      scope.requests.delete(earlier);
      scope.failure = undefined;
    }
    scope.add(this);
    given.abortSignal?.addEventListener("abort", this.onAbort);
    return { ...withOptions(given, scope.run), abortSignal: this.signal };
  }

  /** The SDK's retry sends the very prompt that has failed, or in a stream of version 7 a copy. */
  private repeats({ isSetAside, isStream, model, given: { prompt } }: ProviderRequest): boolean {
    if (!isSetAside || model.name !== this.model.name) return false;
    const own = this.given.prompt;
    return prompt === own || (isStream && this.isStream && JSON.stringify(prompt) === JSON.stringify(own));
  }

  /** A model may not heed its signal. */
  unlessAborted<T>(work: PromiseLike<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      if (signal.aborted) reject(signal.reason);
      signal.addEventListener("abort", () => reject(signal.reason));
      Promise.resolve(work).then(resolve, reject);
    });
  }

  /** Gives the part to pass on. */
  read(given: ProviderPart): ProviderPart {
    const { run } = this.scope;
    const part = this.reply.add(given);
    if (!this.isQuiet && isStreamed(run)) emitToken(run, this.reply.id, part);
    return part;
  }

  /** Rejects with `budget` if a budget needs the usage or the price, and lacks that. */
  async succeed(ending: ProviderFinish): Promise<void> {
    this.reply.finishReason = reasonOf(ending);
    this.scope.replies.push(this.reply);
    await this.finish({ tokens: tokensOf(ending) });
  }

  /** `served` is how much of the reply the provider has sent, and so is paid for. By default the error tells. */
  async fail(error: unknown, served?: "nothing" | "part", ending: ProviderFinish = {}): Promise<void> {
    if (this.isStream) this.scope.failure = error;
    // The budget of a run inside which this one is may have refused it.
    this.note(error);
    const { name, isRetryable } = Object(error) as { name?: unknown; isRetryable?: unknown };
    const cutOff = served ? served === "part" : this.signal.aborted || /Abort|Timeout/.test(String(name));
    if (served === "part") {
      this.reply.finishReason = { unified: "error" };
      this.scope.replies.push(this.reply);
    }
    const tokens = tokensOf(ending);
    // A provider's error event does not always say whether the SDK will retry it.
    const mayRepeat = !cutOff && !tokens && (isRetryable ?? served === "nothing") === true && this.calls.length > 0;
    if (!mayRepeat) return this.finish({ failed: true, cutOff, tokens });
    this.isSetAside = true;
    this.given.abortSignal?.removeEventListener("abort", this.onAbort);
    await Promise.all(this.calls.map(async (call) => call.setAside()));
  }

  abort(reason: unknown): void {
    this.controller.abort(reason);
  }

  /** A stream that is still open has lost its reader. */
  async leave(): Promise<void> {
    if (this.isSetAside) return this.finish({ failed: true });
    if (!this.isStream) return;
    const finishing = this.finish({ cutOff: true });
    this.abort(new DOMException("The node has ended before its model's stream", "AbortError"));
    await finishing;
  }

  /** Only the first time counts. */
  private async finish(ending: ModelCallResult): Promise<void> {
    this.scope.requests.delete(this);
    this.given.abortSignal?.removeEventListener("abort", this.onAbort);
    const result = { ...ending, model: { ...this.model, name: this.modelId ?? this.model.name } };
    try {
      await Promise.all(this.calls.splice(0).map(async (call) => call.finish(result)));
    } catch (error) {
      this.note(error);
      throw error;
    }
  }

  private note(error: unknown): void {
    this.scope.note(error, this.isStream);
  }
}

function withOptions(params: CallParams, run: Run): CallParams {
  const { headers, providerOptions } = optionsOf(run);
  const shared = Object.entries(providerOptions ?? {}).map(([name, own]) => [
    name,
    { ...own, ...params.providerOptions?.[name] },
  ]);
  return {
    ...params,
    ...(headers && { headers: { ...headers, ...params.headers } }),
    ...(providerOptions && { providerOptions: { ...params.providerOptions, ...Object.fromEntries(shared) } }),
  };
}

/** `testRun` has no meter, and lists what goes through its `spend`. */
function startCall(run: Run, model: ModelName, isRepeat: boolean): ModelCall | Promise<ModelCall> {
  if (run instanceof Attempt) return startModelCall(run, model, isRepeat);
  const finish = async ({ tokens }: ModelCallResult): Promise<void> => {
    await run.spend(
      model.name!,
      () => tokens,
      () => tokens,
    );
  };
  return { finish, takeBack: () => undefined, setAside: () => undefined };
}
