// What the page and the server say to each other. It is all JSON, and no string in it is markup.
import type { Markup } from "../../../draw/markup.js";

export interface Listing {
  specs: { file: string; errors: number; warnings: number }[];
  /** Why the specs could not be checked at all. */
  problem?: string;
}

/** A line of the feed, which stays open. */
export type News =
  | { type: "checking" }
  | ({ type: "checked" } & Listing)
  /** A run of this spec has begun or ended. */
  | { type: "ran"; file: string };

export interface View {
  summary: string;
  canRun: boolean;
  /** Or why there is none. */
  picture: Markup | string;
  diagnostics: { severity: "error" | "warning" | "info"; text: string }[];
  rules: [node: string, rule: string][];
  /** The most visits and model calls of each node, in words. */
  visits: [node: string, most: string][];
}

/** A value that a person types. `loose` is JSON if it parses, and otherwise text. */
export interface Control {
  name: string;
  kind: "text" | "number" | "choice" | "message" | "json" | "loose";
  type: string;
  required: boolean;
  /** What it starts with; for one that may be left out, a hint. */
  text: string;
  /** As JSON. */
  choices?: string[];
  /** Further choices, each with JSON to edit. */
  others?: [label: string, json: string][];
}

/** Values by name, each as JSON text with the tags of the checkpoint format. */
export type Typed = [name: string, json: string][];

export type Shown =
  { text: string } | { texts: string[] } | { messages: { role: string; text: string; calls: string[] }[] };

export interface Change {
  field: string;
  /** `after` is only the items that were added to a list. */
  added: boolean;
  before: Shown | undefined;
  after: Shown;
}

export type Status = "running" | "paused" | "stopped" | "failed" | "done";

export interface Thread {
  id: string;
  title: string;
  status: Status;
  /** When a run last began or ended on it, in milliseconds. */
  time: number;
}

export interface Checkpoint {
  id: string;
  /** What led to it: an input, a branch from another checkpoint, or the nodes that have finished. */
  cause: "input" | { from: string } | string[];
  changes: Change[];
  next: string[];
  /** How a run came to rest here, at which nodes, and why. They are never those that have finished. */
  rest: { status: Status; nodes: string[]; problem?: string | undefined } | undefined;
}

/** What a run has used, by node: a heading and rows, or nothing if it has called no model. */
export type UsageRows = string[][];

export interface Standing {
  checkpoint: string | undefined;
  status: Status;
  next: string[];
  /** The nodes that had begun after an answer, and that going on would start again. */
  repeats: string[];
  failedNode: string | undefined;
  questions: { id: string; node: string; value: Shown; control: Control }[];
  fields: { shown: Shown; control: Control }[];
  usage: UsageRows;
}

export type Start =
  | { kind: "input"; values: Typed }
  | { kind: "answers"; values: Typed }
  | { kind: "continue" }
  | { kind: "branch"; checkpoint: string; values: Typed };

/** What a run was started with. An answer has no label. */
export type Given = [label: string, value: Shown][];

/** A line of a run. `path` is the subgraph nodes around it. */
export type RunEvent =
  /** The thread's last run has yet to end. It may come before the events of earlier runs. */
  | { type: "running" }
  | { type: "began"; thread: string; kind: Start["kind"]; given: Given }
  | { type: "active"; nodes: string[][] }
  | { type: "usage"; rows: UsageRows }
  | { type: "step"; path: string[]; step: number; nodes: string[] }
  | { type: "changed"; path: string[]; step: number; changes: Change[] }
  | { type: "token"; path: string[]; step: number; node: string; message: string; text: string }
  | { type: "note"; path: string[]; step: number; node: string; value: Shown }
  /** `refused` is an answer that its question's schema did not take. */
  | { type: "ended"; problem?: { kind: "failed" | "stopped" | "refused"; text: string } | undefined };

type OnThread = { file: string; thread: string };

/** Each is a POST to `/api/NAME`. The reply is lines of JSON: any events, and then the result or an error. */
export interface Api {
  feed: { given: object; event: News; result: null };
  view: { given: { file: string }; event: never; result: View };
  form: { given: { file: string }; event: never; result: Control[] };
  threads: { given: { file: string }; event: never; result: Thread[] };
  history: { given: OnThread & { most: number }; event: never; result: Checkpoint[] };
  standing: { given: OnThread & { checkpoint?: string }; event: never; result: Standing | null };
  /** It is refused if the thread's newest checkpoint is not `seen`. The run goes on if the page leaves. */
  run: {
    given: { file: string; thread: string | undefined; start: Start; seen?: string | undefined };
    event: RunEvent;
    result: null;
  };
  /** The events of the thread's latest runs, to the end of the last. */
  follow: { given: OnThread; event: RunEvent; result: null };
  /** With no `thread`, it stops the run that is starting. */
  stop: { given: { file: string; thread?: string | undefined }; event: never; result: null };
}

export type Line<Event = unknown, Result = unknown> = { event: Event } | { result: Result } | { error: string };
