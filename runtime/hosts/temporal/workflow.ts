// The workflow of one call. It knows tasks only by number, and runs no code of the user's. Running workflows replay on
// this file, so a change to the order of its commands needs `patched()`.
import {
  CancellationScope,
  CancelledFailure,
  condition,
  continueAsNew,
  proxyActivities,
  proxyLocalActivities,
  workflowInfo,
} from "@temporalio/workflow";
import type { Activities, Batch, Plan, Start, Verdict } from "./protocol.js";

/** Temporal refuses more than 2,000 pending activities. */
const MOST_PENDING = 500;
/** Temporal warns at 10,240 events, and suggests continuing as new well before that unless it is told not to. */
const MOST_EVENTS = 8000;
const RETRY = { initialInterval: 200, maximumInterval: 10_000 };

/** A batch whose `from` rises as its tasks start. */
interface Queue extends Batch {
  running: number;
}

class Driver {
  verdict: Verdict | undefined;
  failure: unknown;
  /** Set when an activity has come back. */
  hasNews = false;
  pending = 0;
  private turn: number;
  private unseen: number;
  private queues: Queue[];
  /** A batch is over, so a step may be too. */
  private isDue: boolean;
  private isAdvancing = false;
  private free: number;
  private readonly call: string;
  private readonly activities: Activities;

  constructor({ call, concurrency, carried }: Start, activities: Activities) {
    this.call = call;
    this.activities = activities;
    this.free = concurrency ?? Infinity;
    this.turn = carried?.turn ?? -1;
    this.unseen = carried?.unseen ?? 0;
    this.queues = (carried?.waiting ?? []).map((batch) => ({ ...batch, running: 0 }));
    this.isDue = carried?.isDue ?? true;
  }

  get carried(): NonNullable<Start["carried"]> {
    const { turn, unseen, queues, isDue } = this;
    return { turn, unseen, waiting: queues.map(({ from, to }) => ({ from, to })), isDue };
  }

  /** Starts all that may start. */
  dispatch(): void {
    let waiting = this.queues.reduce((sum, { from, to }) => sum + to - from, 0);
    // With nothing to wait for, what this workflow remembers is of no use, and the database has the truth.
    if (waiting + this.pending === 0 && !this.isDue) [this.isDue, this.turn, this.unseen] = [true, -1, 0];
    if (this.isDue && !this.isAdvancing) this.advance();
    for (const queue of this.queues) {
      for (; queue.from < queue.to && this.free > 0 && this.pending < MOST_PENDING; waiting--)
        this.start(queue, waiting);
    }
  }

  private advance(): void {
    [this.isDue, this.isAdvancing] = [false, true];
    this.track(this.activities.graphcAdvance(this.call), (plan) => {
      this.isAdvancing = false;
      this.adopt(plan);
    });
  }

  private start(queue: Queue, waiting: number): void {
    const slots = this.free === Infinity ? null : Math.max(1, Math.floor(this.free / waiting));
    const request = { call: this.call, task: queue.from++, slots, isAlone: waiting === 1 && this.pending === 0 };
    this.free -= slots ?? 0;
    queue.running++;
    this.track(this.activities.graphcTask(request), ({ halted, plan }) => {
      this.free += slots ?? 0;
      queue.running--;
      if (halted) queue.from = queue.to;
      if (plan) this.adopt(plan);
      else if (halted || (queue.from === queue.to && queue.running === 0)) this.isDue = true;
    });
  }

  private adopt(plan: Plan): void {
    if ("verdict" in plan) this.verdict ??= plan.verdict;
    else if (plan.turn > this.turn) {
      const wanted = new Set(plan.batches.map(({ to }) => to));
      const added = plan.batches.filter(({ from }) => from >= this.unseen).map((batch) => ({ ...batch, running: 0 }));
      this.queues = [...this.queues.filter(({ to }) => wanted.has(to)), ...added];
      this.unseen = Math.max(this.unseen, ...wanted);
      this.turn = plan.turn;
    }
  }

  private track<T>(activity: Promise<T>, take: (result: T) => void): void {
    this.pending++;
    const settle = (): void => {
      this.pending--;
      this.hasNews = true;
    };
    activity.then(
      (result) => (take(result), settle()),
      (error: unknown) => ((this.failure ??= error), settle()),
    );
  }
}

export async function graphcCall(start: Start): Promise<Verdict> {
  // A node's failure is a result like any other. An activity fails only if its worker or the database does.
  const activities = proxyActivities<Activities>({
    startToCloseTimeout: "365 days",
    heartbeatTimeout: start.heartbeatMs,
    retry: RETRY,
  });
  // A local activity does not wait in the queue behind the tasks that it is to stop.
  const local = proxyLocalActivities<Activities>({ startToCloseTimeout: "2 minutes", retry: RETRY });
  const driver = new Driver(start, activities);
  let isCancelled = false;
  CancellationScope.current().cancelRequested.catch(() => (isCancelled = true));

  // Tasks hear of a stop through the database, which is quicker than by heartbeat and lets them save what they have.
  return CancellationScope.nonCancellable(async () => {
    while (!driver.verdict) {
      if (driver.failure) throw driver.failure as Error;
      if (isCancelled) {
        await local.graphcCancel(start.call);
        throw new CancelledFailure("The run was cancelled");
      }
      const { continueAsNewSuggested, historyLength } = workflowInfo();
      if (!continueAsNewSuggested && historyLength < MOST_EVENTS) driver.dispatch();
      else if (driver.pending === 0) await continueAsNew<typeof graphcCall>({ ...start, carried: driver.carried });
      driver.hasNews = false;
      await condition(() => driver.hasNews || isCancelled);
    }
    return driver.verdict;
  });
}
