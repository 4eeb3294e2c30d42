// Diagnostics about rules.
import path from "node:path";
import type { Span } from "../diagnostic.js";
import { entry } from "../table.js";
import { listOf, quote } from "../words.js";

/** What is wrong at the end of a run. Its kind is the key of the rule that is broken. */
export type Fault =
  | { kind: "after" | "fresh"; after: string[] }
  | {
      kind: "unchanged";
      after: string[];
      writer: string;
      field: string;
      at: Span;
      cause: "write" | "copy" | "initial" | "schema";
    }
  | { kind: "notAfter"; barred: string }
  | { kind: "when"; text: string }
  | { kind: "followedBy"; nodes: string[] }
  | { kind: "unknown" };

/** Why a run has taken a turn. */
export type Step =
  | { kind: "test"; node: string | undefined; isRouter: boolean; text: string; holds: boolean }
  | { kind: "failure" | "retry"; node: string; isAssumed: boolean }
  | { kind: "limit" | "empty"; node: string }
  | { kind: "parallel"; nodes: string[] };

export interface Broken {
  node: string;
  fault: Fault;
  path: string[];
  steps: Step[];
  preset: string[];
  isLater: boolean;
  isRoot: boolean;
  unless: string | undefined;
  isRough: boolean;
  /** The rule would hold if a number that a node tests and then writes could not be NaN. */
  isByNaN: boolean;
}

const MOST_STEPS = 10;
const TOO_LARGE = "the graph has too many states to explore in full";
const MAKE_SMALLER =
  "move a wide fan-out into a subgraph, or test what the rule needs on the edge that leads to the node";
const BY_NAN =
  "a node tests a number and then writes it, but NaN fails every comparison, so a test that fails says nothing of it";
const TURN_THE_TEST =
  'take this way only where a test is true, as in `total <= 100 ? "pay" : "ask"`, or rule out NaN first with `Number.isFinite`';

function stepWords(step: Step): string {
  if (step.kind === "test") {
    const where = step.node === undefined ? "at the start" : `${step.isRouter ? "after" : "in"} ${quote(step.node)}`;
    return `${where}, \`${step.text}\` is ${step.holds}`;
  }
  if (step.kind === "parallel") return `${listOf(step.nodes)} run side by side`;
  const words = {
    failure: "fails, and leaves by its `onError`",
    limit: "is at its limit, so its `else` is taken",
    retry: "fails, and its `retry` starts it again",
    empty: "is sent an empty list, so it does not run",
  };
  const assumed =
    "isAssumed" in step && step.isAssumed ? "; any node in it may have started, and none has finished" : "";
  return `${quote(step.node)} ${words[step.kind]}${assumed}`;
}

function faultWords(node: string, fault: Fault, here: Span): { message: string; note?: string; help: string } {
  const name = quote(node);
  switch (fault.kind) {
    case "after":
      return {
        message: `${name} can run though ${listOf(fault.after, "or")} has not finished`,
        help: `lead every way to ${name} through ${listOf(fault.after, "or")}, or say with \`unless\` when it need not`,
      };
    case "fresh":
      return {
        message: `${name} can run again though ${listOf(fault.after, "or")} has not finished since it last ran`,
        help: `lead the way back to ${name} through ${listOf(fault.after, "or")}`,
      };
    case "unchanged": {
      const { writer, field, at, cause } = fault;
      const place = `line ${at.line}${at.file === here.file ? "" : ` of ${path.basename(at.file)}`}`;
      const onAnother = `${name} can run on another ${quote(field)} than ${listOf(fault.after, "or")} has seen`;
      if (cause === "schema")
        return {
          message: onAnother,
          note: `the \`inputSchema\` of ${quote(writer)}, on ${place}, may change ${quote(field)}`,
          help: `change ${quote(field)} before ${listOf(fault.after, "or")}, and let that schema only check it`,
        };
      if (cause === "initial")
        return {
          message: onAnother,
          note: `${quote(writer)} can start with its own initial value of ${quote(field)}, from ${place}`,
          help: `let ${quote(field)} go into the subgraph, and be set before that`,
        };
      const isCopy = cause === "copy";
      return {
        message: `${name} can run though ${quote(field)} has been written since ${listOf(fault.after, "or")} finished, or beside it`,
        note: isCopy
          ? `${quote(writer)} writes its own copy of ${quote(field)} on ${place}, and its parent can be left with another value`
          : `${quote(writer)} writes ${quote(field)} on ${place}`,
        help: isCopy
          ? `let ${quote(field)} both go into the subgraph and come out of it`
          : `write it before ${listOf(fault.after, "or")}, or go back there after the write`,
      };
    }
    case "notAfter":
      return {
        message: `${name} can run once ${quote(fault.barred)} has started`,
        help: `let no way lead from ${quote(fault.barred)} to ${name}, and let the two not run side by side`,
      };
    case "when":
      return {
        message: `${name} can run while \`${fault.text}\` is false`,
        help: `test that in the router that leads to ${name}, with no write after it`,
      };
    case "followedBy":
      return {
        message: `a run can end after ${name} with no ${listOf(fault.nodes, "or")} to follow it`,
        help: `lead every way on from ${name} to ${listOf(fault.nodes, "or")}, those of \`onError\` and \`else\` too`,
      };
    case "unknown":
      return { message: `the rule of ${name} cannot be proved`, note: TOO_LARGE, help: MAKE_SMALLER };
  }
}

export const RULES = {
  "broken-rule": entry("error", (d: Broken, at) => {
    const { message, note, help } = faultWords(d.node, d.fault, at);
    const steps = [...new Set(d.steps.map(stepWords))];
    const source = !d.isRoot ? "the graph around it" : d.isLater ? "an earlier run on the thread" : "the input";
    const notes = [
      d.preset.length > 0
        ? `${source} can have set ${listOf(d.preset)}`
        : d.isLater && "this run starts on what an earlier run on the thread has left",
      ...(steps.length > MOST_STEPS ? ["…", ...steps.slice(-MOST_STEPS)] : steps),
      note,
      d.unless !== undefined && d.path.length > 0 && `its \`unless\`, \`${d.unless}\`, can be false there`,
      d.isByNaN && BY_NAN,
      d.isRough && d.path.length > 0 && `${TOO_LARGE}, so a test or a limit may rule this path out`,
    ];
    const byUnless =
      d.unless !== undefined && d.fault.kind === "after"
        ? `lead every way to ${quote(d.node)} through ${listOf(d.fault.after, "or")}, or test \`${d.unless}\` in the edge that leads past it`
        : undefined;
    return {
      message,
      label: "this rule",
      path: d.path,
      notes: notes.filter((one) => typeof one === "string"),
      help: d.isByNaN ? TURN_THE_TEST : (byUnless ?? help),
    };
  }),
  "unproved-rule": entry("warning", (d: { node: string; key: "when" | "unless" }) => ({
    message: `the rule of ${quote(d.node)} is not proved, since its \`${d.key}\` cannot be followed`,
    label: "checked only when the graph runs",
    notes: ["the call fails with the code `rule` if it is broken"],
    help: "have a node write the result to a boolean field, and test that field both here and in the router",
  })),
};
