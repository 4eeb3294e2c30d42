// One model call, from its turn under the budgets to its event.
import { Refusal, show, type GraphError } from "../dsl/errors.js";
import type { Budget, ModelName, Tokens, UsageEvent, UsageOptions } from "../dsl/usage.js";
import type { Attempt } from "../engine/attempt.js";
import type { Execution } from "../engine/execution.js";
import { within } from "../engine/timers.js";
import { loadDefaultPrices } from "../prices/index.js";
import { allowancesOf, endOf, endWith, hasEnded, type Allowance, type PendingCall } from "./attempts.js";
import { budgetsOf, caps, counted, type ModelRequest, type Unit } from "./budgets.js";
import { RUN, THREAD, UNNAMED, type Charge } from "./ledger.js";
import { inside, outerRequest } from "./nesting.js";
import { isAmount } from "./options.js";
import { costOf, givenPrice, mostCostOf } from "./pricing.js";
import { REFUSAL_PATIENCE_MS, type ModelCallQueue } from "./queue.js";

export interface ModelCallResult {
  /** Absent if the call reported none. */
  tokens?: Tokens | undefined;
  /** As the reply names it. */
  model?: ModelName | undefined;
  /** The request has failed, and with no `tokens` has cost nothing. */
  failed?: boolean | undefined;
  /** It was given up on the way, as a stream that is left is, and with no `tokens` may have cost anything. */
  cutOff?: boolean | undefined;
}

/** It gives a promise only when there is something to wait for. */
export interface ModelCall {
  /** Once, whatever came of the call. Rejects with `budget` if a budget needs its usage or its price, and lacks that. */
  finish(result: ModelCallResult): Promise<void> | undefined;
  /** In place of `finish`, for a request that has not left after all. It counts for nothing and has no event. */
  takeBack(): Promise<void> | undefined;
  /**
   * For a request that has failed at no cost, and that its client may send again. It holds no other back from now on.
   * If no repeat comes, `finish` it, which gives its event.
   */
  setAside(): Promise<void> | undefined;
}

export interface MeterSettings extends Omit<UsageOptions, "budget"> {
  /** Those that hold beside the graph's own. */
  budgets: readonly Budget[];
}

/** What the model calls of one call to a graph share. */
export interface Metering {
  readonly settings: MeterSettings;
  readonly root: Execution;
  readonly queue: ModelCallQueue;
  /** Whether anything but a budget would show what a call costs. */
  readonly showsMoney: boolean;
}

export class MeteredCall implements ModelCall, PendingCall {
  /** A call that starts at once has neither, since nothing waits for it. */
  declare over: Promise<void>;
  private end: (() => void) | undefined;
  private readonly metering: Metering;
  private readonly attempt: Attempt;
  private readonly model: ModelName;
  private readonly step: number;
  private readonly allowances: Allowance[];
  private readonly request: ModelRequest;
  private readonly isLimited: boolean;
  private isCancelled = false;
  private isFinished = false;
  private untold: Charge | undefined;
  private pricesProblem: string | undefined;

  constructor(metering: Metering, attempt: Attempt, model: ModelName, isRepeat = false) {
    this.metering = metering;
    this.attempt = attempt;
    this.model = model;
    this.step = attempt.execution.frame.step;
    this.allowances = isRepeat ? [] : allowancesOf(attempt);
    const budgets = budgetsOf(attempt.execution, metering.settings.budgets);
    const keys = [THREAD, RUN];
    let tokens: number | null = null;
    for (const { key, tokensPerCall } of budgets) {
      if (!keys.includes(key)) keys.push(key);
      if (tokensPerCall) tokens = Math.max(tokens ?? 0, tokensPerCall);
    }
    this.isLimited = this.allowances.length > 0 || caps(budgets);
    const outer = outerRequest();
    if (outer) outer.reservation.isOuter = true;
    this.request = {
      budgets,
      reservation: { keys, tokens, usd: null, isOuter: false },
      isInner: outer !== undefined,
      isRepeat,
      priceOf: (other, used) => costOf(metering.settings.prices, [other], used),
    };
  }

  private caps(...units: Unit[]): boolean {
    return caps(this.request.budgets, units);
  }

  /** Gives nothing if the request may leave at once. */
  start(): Promise<void> | undefined {
    const { showsMoney, queue } = this.metering;
    if (!this.isLimited && !showsMoney && queue.startAtOnce(this.request)) return undefined;
    this.over = new Promise((resolve) => (this.end = resolve));
    return this.takeTurn();
  }

  private async takeTurn(): Promise<void> {
    const { attempt, allowances, request } = this;
    // With nothing to enforce, what a node has left running goes on as it would in a graph that is not metered.
    const isLate = hasEnded(attempt);
    if (isLate && this.isLimited) throw endOf(attempt);
    const spent = allowances.find(({ calls, most }) => calls.size >= most);
    if (spent) {
      const earlier = request.isInner ? [] : Array.from(spent.calls, ({ over }) => over);
      await within(REFUSAL_PATIENCE_MS, Promise.all(earlier));
      return this.refuse(`would pass the ${counted(spent.most, "model call")} that it declares`, spent.attempt);
    }
    for (const { calls } of allowances) calls.add(this);
    if (!isLate) endWith(attempt, this);
    try {
      await this.reserveMoney();
      if (this.isCancelled) throw endOf(attempt);
      await this.metering.queue.start(request);
    } catch (error) {
      for (const { calls } of allowances) calls.delete(this);
      this.end?.();
      if (error instanceof Refusal) return this.refuse(error.message);
      if (this.isCancelled) throw error;
      if (!this.isLimited && hasEnded(attempt)) return;
      // No `catch`, `retry` or `onError` may go on with a ledger that cannot be saved.
      this.metering.root.stop(error as GraphError);
      throw error;
    }
  }

  private async reserveMoney(): Promise<void> {
    const { model, metering } = this;
    const { reservation } = this.request;
    const { prices } = metering.settings;
    if (this.caps("usd") || (metering.showsMoney && !givenPrice(prices, model)))
      this.pricesProblem = await loadDefaultPrices();
    if (!this.caps("usd")) return;
    const most = mostCostOf(prices, model, reservation.tokens ?? 1e6);
    // A model that has no name yet may get one from its reply.
    if (most === null && model.name !== undefined) throw new Refusal(`may not call ${this.unpriced(model)}`);
    reservation.usd = most === 0 || reservation.tokens !== null ? most : null;
  }

  private unpriced({ name = UNNAMED }: ModelName): string {
    const reason = this.pricesProblem ? `, since ${this.pricesProblem}` : "";
    return `${show(name)} under a budget in usd: it has no price${reason}; give it one in the option prices`;
  }

  /** It lets timers run first: a task whose call has just ended gets to finish, and a loop that catches this can be stopped. */
  private async refuse(problem: string, { execution, node } = this.attempt): Promise<never> {
    await new Promise((resolve) => setTimeout(resolve));
    throw execution.error("budget", node, problem);
  }

  /** Runs the code that makes the request, so that a model call inside it does not wait for this one. */
  around<T>(work: () => T): T {
    return this.isLimited ? inside(this.request, work) : work();
  }

  cancel(reason: unknown): void {
    if (this.isFinished || this.isCancelled) return;
    // With nothing to enforce, a call that a node has begun and not awaited still leaves.
    if (!this.isLimited && !this.attempt.aborted) return;
    this.isCancelled = true;
    this.metering.queue.cancel(this.request, reason);
    this.end?.();
  }

  takeBack(): Promise<void> | undefined {
    if (this.isFinished) return undefined;
    this.isFinished = true;
    for (const { calls } of this.allowances) calls.delete(this);
    return this.saved(this.metering.queue.takeBack(this.request));
  }

  setAside(): Promise<void> | undefined {
    if (this.isFinished) return undefined;
    this.isFinished = true;
    const tokens = { inputTokens: 0, outputTokens: 0 };
    this.untold = { model: this.model, tokens, usd: costOf(this.metering.settings.prices, [this.model], tokens) };
    return this.saved(this.metering.queue.finish(this.request, this.untold));
  }

  finish({ tokens: given, model: replied, failed, cutOff }: ModelCallResult): Promise<void> | undefined {
    if (this.untold) this.report(this.untold);
    this.untold = undefined;
    if (this.isFinished) return undefined;
    this.isFinished = true;
    const { queue, settings } = this.metering;
    const isCutOff = cutOff || (failed && (this.isCancelled || this.attempt.aborted || this.attempt.execution.stopped));
    const tokens = checked(given) ?? (failed && !isCutOff ? { inputTokens: 0, outputTokens: 0 } : undefined);
    const model = replied?.name
      ? { name: replied.name, provider: replied.provider ?? this.model.provider }
      : this.model;
    const usd = tokens ? costOf(settings.prices, [model, this.model], tokens) : null;
    const charge: Charge = { model, tokens, usd };
    if (isCutOff && !tokens) queue.cancel(this.request, undefined);
    const saving = this.saved(isCutOff && !tokens ? undefined : queue.finish(this.request, charge));
    this.report(charge);
    if (failed || cutOff || !this.isLimited) return saving;
    return Promise.resolve(saving).then(() => this.checkCharge(charge));
  }

  /** Ends the call once the ledger has it. */
  private saved(saving: Promise<void> | undefined): Promise<void> | undefined {
    if (!saving) this.end?.();
    return saving?.then(this.end, (error: GraphError) => {
      this.end?.();
      if (hasEnded(this.attempt)) return;
      this.metering.root.stop(error);
      throw error;
    });
  }

  private checkCharge({ model, tokens, usd }: Charge): Promise<never> | undefined {
    if (this.isCancelled) return undefined;
    const name = show(model.name ?? UNNAMED);
    if (!tokens && this.caps("tokens", "usd"))
      return this.refuse(`has called ${name}, which reported no usage, under a budget in tokens or usd`);
    return usd === null && this.caps("usd") ? this.refuse(`has called ${this.unpriced(model)}`) : undefined;
  }

  private report({ model, tokens, usd }: Charge): void {
    const { execution, node } = this.attempt;
    const { onUsage } = this.metering.settings;
    if (!onUsage && execution.call.observers.length === 0) return;
    const { inputTokens = 0, outputTokens = 0 } = tokens ?? {};
    const details = { step: this.step, node, model: model.name ?? UNNAMED, inputTokens, outputTokens, usd };
    const isRunning = !hasEnded(this.attempt) || execution.frame.tasks.some(({ status }) => status === "pending");
    if (isRunning && !execution.stopped) execution.emit("usage", details);
    if (onUsage) tellCaller(onUsage, { type: "usage", path: [...execution.path], ...details });
  }
}

/** What `onUsage` throws is logged, since failing the node would lose a reply that is paid for. */
export function tellCaller(onUsage: UsageOptions["onUsage"], event: UsageEvent): void {
  const tell = async (): Promise<unknown> => onUsage?.(event);
  tell().catch((error: unknown) => console.error("graphc: onUsage failed:", error));
}

/** A count that is no number from 0 is no usage. Cached tokens that do not fit in the input are priced as plain input. */
function checked(tokens: Tokens | undefined): Tokens | undefined {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = tokens ?? {};
  if (!isAmount(inputTokens) || !isAmount(outputTokens)) return undefined;
  const fits =
    isAmount(cacheReadTokens) && isAmount(cacheWriteTokens) && cacheReadTokens + cacheWriteTokens <= inputTokens;
  return { inputTokens, outputTokens, ...(fits && { cacheReadTokens, cacheWriteTokens }) };
}
