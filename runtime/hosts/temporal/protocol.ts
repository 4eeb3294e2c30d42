// All that passes between the workflow and its activities, and so all that Temporal's history holds.

export const WORKFLOW = "graphcCall";

/** The numbers of the tasks of one step of one graph: `from` up to, but without, `to`. No number is used twice in a call. */
export interface Batch {
  from: number;
  to: number;
}

/**
 * Why a workflow is over. `unknown` and `unreadable` say that a worker could not find its call, or open it, and so could
 * not save a failure either. `refused` has the SQLSTATE with which the database turned a worker away, and `broken` stands
 * for any other fault that keeps coming back.
 */
export type Verdict = "ended" | "unknown" | "unreadable" | "broken" | `refused ${string}`;

/** What a client finds of a workflow that is over. One that is `gone` was deleted, as happens after its retention. */
export type WorkflowEnd = Verdict | "killed" | "gone";

/** What a call waits for. Of two plans, that with the later turn holds. */
export type Plan = { turn: number; batches: Batch[] } | { verdict: Verdict };

export interface TaskReport {
  /** The task has failed or is no longer wanted, so no other of its batch should start. */
  halted: boolean;
  plan?: Plan;
}

export interface TaskRequest {
  call: string;
  task: number;
  /** Its share of `concurrency`, for the tool calls and graphs inside it. */
  slots: number | null;
  /** Nothing else is under way, so it goes on to plan the next step, which saves an activity. */
  isAlone: boolean;
}

/** Each can run any number of times, also side by side. */
export interface Activities {
  graphcAdvance: (call: string) => Promise<Plan>;
  graphcTask: (request: TaskRequest) => Promise<TaskReport>;
  graphcCancel: (call: string) => Promise<Plan>;
}

export interface Start {
  call: string;
  /** For people who read the history. */
  graph: string;
  concurrency: number | null;
  heartbeatMs: number;
  /** After continuing as new: the latest turn, the first task that no plan has named, and the tasks yet to start. */
  carried?: { turn: number; unseen: number; waiting: Batch[]; isDue: boolean };
}
