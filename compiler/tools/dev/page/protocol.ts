// What the page and the server say to each other. It is all JSON, and no string in it is markup.
import type { Markup } from "../../../draw/markup.js";

export interface Listing {
  specs: { file: string; errors: number; warnings: number }[];
  /** Why the specs could not be checked at all. */
  problem?: string;
}

/** A line of the feed, which stays open. */
export type News = { type: "checking" } | ({ type: "checked" } & Listing);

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
}

/** Values by name, each as JSON text with the tags of the checkpoint format. */
export type Typed = [name: string, json: string][];

export interface Forms {
  input: Control[];
  answers: [node: string, control: Control][];
}

export type Shown =
  { text: string } | { texts: string[] } | { messages: { role: string; text: string; calls: string[] }[] };

export interface Change {
  field: string;
  /** `after` is only the items that were added to a list. */
  added: boolean;
  before: Shown | undefined;
  after: Shown;
}

export type Status = "pending" | "paused" | "failed" | "done";

export interface Thread {
  id: string;
  title: string;
}

export interface Checkpoint {
  id: string;
  step: number;
  status: Status;
  next: string[];
  /** The nodes that led to it. Empty after an input or an edit. */
  ran: string[];
  branchedFrom: string | undefined;
  changes: Change[];
}

/** What a run has used, by node: a heading and rows, or nothing if it has called no model. */
export type UsageRows = string[][];

export interface Standing {
  status: Status;
  next: string[];
  questions: { id: string; node: string; value: Shown }[];
  fields: { shown: Shown; control: Control }[];
  usage: UsageRows;
}

export type Start =
  | { kind: "input"; values: Typed }
  | { kind: "answers"; values: Typed }
  | { kind: "continue" }
  | { kind: "branch"; checkpoint: string; values: Typed };

/** A line of a run. `path` is the subgraph nodes around it. */
export type RunEvent =
  | { type: "began"; thread: string }
  | { type: "active"; nodes: string[][] }
  | { type: "usage"; rows: UsageRows }
  | { type: "step"; path: string[]; step: number; nodes: string[] }
  | { type: "changed"; path: string[]; step: number; changes: Change[] }
  | { type: "token"; path: string[]; step: number; node: string; message: string; text: string }
  | { type: "note"; path: string[]; step: number; node: string; value: Shown }
  | { type: "failed"; text: string; node?: string | undefined; stopped?: boolean; refused?: boolean };

type OnThread = { file: string; thread: string };

/** Each is a POST to `/api/NAME`. The reply is lines of JSON: any events, and then the result or an error. */
export interface Api {
  feed: { given: object; event: News; result: null };
  view: { given: { file: string }; event: never; result: View };
  forms: { given: { file: string }; event: never; result: Forms };
  threads: { given: { file: string }; event: never; result: Thread[] };
  history: { given: OnThread & { most: number }; event: never; result: Checkpoint[] };
  standing: { given: OnThread & { checkpoint?: string }; event: never; result: Standing | null };
  run: { given: { file: string; thread: string | undefined; start: Start }; event: RunEvent; result: null };
  stop: { given: { file: string }; event: never; result: null };
}

export type Line<Event = unknown, Result = unknown> = { event: Event } | { result: Result } | { error: string };
