import type { Json } from "../dsl/saved.js";
import type { Usage } from "../dsl/usage.js";
import { START, type Values } from "./machine.js";
import type { RuleMemory, RuleRecord } from "./rule-memory.js";

/** A question that a paused run waits on. */
export interface Interrupt<Node extends string = string, Question = unknown> {
  id: string;
  node: Node;
  value: Question;
  /** The tool call that asks, if one does. */
  toolCallId?: string;
}

/** What was so when a question was asked. While it still is, the answer may hold for one in other words. */
export interface Provenance {
  /** A hash of the build, if the compiler has found the node's questions to vary harmlessly. */
  build?: number | undefined;
  /** The state has been edited since. */
  edited?: true | undefined;
}

export interface Question extends Provenance {
  id: string;
  value: unknown;
}

export interface Answer extends Question {
  /** As it is saved, so that each replay gets a copy of its own. */
  answer: Json;
  retired: Retired;
}

/** Whether it was used inside a `run.once` that has finished. `"maybe"` if it could also have been used beside it, or beside a part. */
export type Retired = boolean | "maybe";

/** A failure in a box, since anything can be thrown, `undefined` too. */
export interface Failure {
  error: unknown;
}

/** One visit to a node: first a trigger, then a task of a step, then an exit that waits to be routed. */
export interface Task {
  node: string;
  visit: number;
  status: "pending" | "paused" | "done";
  /** Present on a task that `send` made. */
  sent: { payload: unknown } | undefined;
  /** The failure that led here through `onError`. */
  cause: Failure | undefined;
  /** A finished node's update. */
  update: Values | undefined;
  /** A finished subgraph's updates, in order. */
  updates?: Values[] | undefined;
  /** The same updates in as few objects as their fields allow, for the stream. */
  folded?: Values[];
  goto?: { to: unknown } | undefined;
  /** The node's own failure, when it has an `onError`. */
  failure?: Failure | undefined;
  /** It stands for an empty fan-out, and has not run. */
  skipped?: boolean;
  /** The spent nodes whose `else` led here. */
  spent?: string[];
  /** The question that it waits on. */
  question?: Question | undefined;
  /** An unanswered question of a task that is starting again, which keeps its id when it is asked again. */
  asked?: Question | undefined;
  answers?: Answer[];
  /** The results of `run.once`. */
  kept?: Map<string, unknown>;
  /** The runs of its subgraph, or of its `run.call`s. */
  children?: Frame[] | undefined;
  /** What its subgraph has done that bears on the rules of the graphs around it. It is empty until that has ended. */
  rules?: RuleRecord[];
}

/** Where a run of one graph stands. It is plain data, so that a thread can save it. */
export interface Frame {
  state: Values;
  /** The number of the step that `tasks` belong to, or of the last one when there are none. */
  step: number;
  /** Finished tasks whose writes are in `state` and whose edges have not been followed. */
  exits: Task[];
  /** Nodes that edges have led to, and joins that wait. */
  triggers: Task[];
  tasks: Task[];
  counts: Map<string, Count>;
  /** In a subgraph, the updates that go back to the parent. */
  updates?: Values[];
  /** Its tasks are parts of the node that holds it, such as tool calls, and no graph of their own. */
  inline?: true;
  /** `pauseBefore` has stopped this step once, and lets it go on now. */
  held?: true | undefined;
  /** On a thread, what the graph's fields were when the state was saved. */
  layout?: Layout;
  /** On a thread, which `run.call` this is. */
  call?: CallMark;
  /** Tells this run from every other. Idempotency keys are made from it. */
  seed?: string;
  /** What `run.usage` gives in this step. */
  usage?: Usage;
  /** Within a subgraph that has a budget: an id for each run from the outermost subgraph down to this one. */
  runs?: string[];
  rules?: RuleMemory;
}

export interface CallMark extends Provenance {
  graph: string;
  /** A hash of the input. */
  input: number;
  retired: Retired;
  /** It has asked a question, so it stands for no call with another input. */
  hasAsked?: true | undefined;
  /** A replay has made its call with another input. */
  displaced?: true | undefined;
}

export type Layout = {
  fields: [name: string, kind: string][];
  /** A hash of `migrate.state`, or 0. */
  migration: number;
  /** `migrate.version`, unless that is 0. */
  version?: number;
  /** The graph's name, for people and tools. A thread opens under any name. */
  graph?: string;
  /** The fields that were added during this run, and had no value. */
  added?: string[];
};

export interface Count {
  /** Visits in this run. */
  visits: number;
  /** Visits that count against the node's limit. */
  used: number;
}

/** An empty list that frames share. Their lists are replaced, and never changed. */
export const NONE: Task[] = [];

export function newTask(node: string, cause?: Failure, sent?: Task["sent"]): Task {
  return { node, visit: 0, status: "pending", sent, cause, update: undefined };
}

export function newFrame(state: Values): Frame {
  return { state, step: 0, exits: [newTask(START)], triggers: [], tasks: [], counts: new Map() };
}

/** An open question, as a result lists it and as a stream tells it. */
export interface OpenQuestion {
  question: Interrupt;
  event: object;
}

/** The open questions of a frame and of the graphs nested in it. */
export function openQuestionsOf(
  { tasks, step, inline }: Frame,
  path: readonly string[] = [],
  around?: object,
): OpenQuestion[] {
  return tasks.flatMap(({ status, node, children = [], question, sent }) => {
    if (status !== "paused") return [];
    const tool = inline ? { toolCallId: sent!.payload } : around;
    const inner = children.flatMap((child) =>
      child.inline ? openQuestionsOf({ ...child, step }, path, tool) : openQuestionsOf(child, [...path, node], tool),
    );
    if (!question) return inner;
    const { id, value } = question;
    const event = { type: "interrupt", step, path: [...path], id, node, value, ...tool };
    return [...inner, { question: { id, node: [...path, node].join("/"), value, ...tool }, event }];
  });
}

export function questionsOf(frame: Frame): Interrupt[] {
  return openQuestionsOf(frame).map(({ question }) => question);
}
