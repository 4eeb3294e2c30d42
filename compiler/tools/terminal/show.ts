// How `graphc run` prints a run, and how to go on with one that has paused or failed.
import fs from "node:fs";
import path from "node:path";
import type { GraphError, Interrupt } from "../../../runtime/index.js";
import { printable } from "../../diagnostics/printable.js";
import { asJson } from "./json.js";
import { hasColour } from "./print.js";
import { describeValue } from "./values.js";

export interface RunFlags {
  input?: string;
  context?: string;
  out: string;
  json?: boolean;
  thread?: string;
  resume?: string;
  resumeEach?: string;
  discard?: boolean;
  budget?: string;
  prices?: string;
}

export type Event = { step: number; path: string[] } & (
  | { type: "update"; node: string; update: object }
  | { type: "custom"; node: string; data: unknown }
  | ({ type: "interrupt" } & Interrupt)
  | { type: "token"; node: string; messageId: string; text: string }
  | { type: "state" }
  | { type: "usage" }
  | { type: "done"; output: { __interrupt__?: Interrupt[] } }
);

function stepAndNode({ step, path: around, node }: Event & { node: string }): string {
  return `${String(step).padStart(3)}  ${printable([...around, node].join("/"))}`;
}

/** `hidesFields`: the graph has fields outside its `output`, which no event shows. */
export function eventPrinter(json = false, hidesFields = false): (event: Event) => void {
  const print = (text: string): void => void process.stdout.write(`${text}\n`);
  const colors = hasColour(process.stdout);
  const brief = (value: unknown): string => describeValue(value, "brief", colors);
  const written = (update: unknown): string =>
    hidesFields && Object.keys(update ?? {}).length === 0 ? "writes no output field" : brief(update);
  /** The message whose text the terminal's last line holds. */
  let openMessage: string | undefined;
  return (event) => {
    // Another task's call may end in the middle of a message.
    if (event.type === "usage") return;
    if (event.type === "token") {
      if (json || !process.stdout.isTTY || event.text === "") return;
      const start =
        openMessage === event.messageId ? "" : `${openMessage === undefined ? "" : "\n"}${stepAndNode(event)}  says `;
      openMessage = event.messageId;
      process.stdout.write(start + event.text.split("\n").map(printable).join("\n"));
      return;
    }
    if (openMessage !== undefined) print("");
    openMessage = undefined;
    if (event.type === "done")
      print(json ? JSON.stringify(event.output, asJson, 2) : `\n${describeValue(event.output, "full", colors)}`);
    else if (json) return;
    else if (event.type === "update") print(`${stepAndNode(event)}  ${written(event.update)}`);
    else if (event.type === "custom") print(`${stepAndNode(event)}  emits ${brief(event.data)}`);
    else if (event.type === "interrupt") print(`${stepAndNode(event)}  asks ${brief(event.value)}`);
  };
}

function shellWord(word: string): string {
  return /^[\p{L}\p{N}_./@:=-]+$/u.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The command that goes on with the same thread in the same way. */
function commandFor(spec: string, { thread = "", context, out, budget, prices, json }: RunFlags): string {
  const words = [
    spec.startsWith("-") ? `./${spec}` : spec,
    "--thread",
    thread,
    ...(context === undefined ? [] : ["--context", context]),
    ...(out === "generated" ? [] : ["--out", out]),
    ...(budget === undefined ? [] : ["--budget", budget]),
    ...(prices === undefined ? [] : ["--prices", prices]),
    ...(json ? ["--json"] : []),
  ];
  return `graphc run ${printable(words.map(shellWord).join(" "))}`;
}

export function howToResume(spec: string, open: readonly Interrupt[], flags: RunFlags): string {
  if (flags.thread === undefined)
    return "\nThe run has paused, and was not kept. To answer it later, run it with --thread ID.";
  const answer =
    open.length === 1 ? "--resume JSON" : `--resume-each '{${open.map(({ id }) => `"${id}": JSON`).join(", ")}}'`;
  return `\nThe run has paused. To answer:\n  ${commandFor(spec, flags)} ${answer}`;
}

/** `inputHelp` says what is amiss with the input, in case a node fails for that. */
export function describeFailure(
  spec: string,
  error: unknown,
  flags: RunFlags,
  { takesContext, inputHelp }: { takesContext?: boolean | undefined; inputHelp?: string | undefined } = {},
): string {
  const { name, code, message, cause } = (error ?? {}) as Partial<GraphError>;
  if (name !== "GraphError") return `graphc: ${spec} failed: ${message ?? String(error)}`;
  const place = cause instanceof Error ? /([^\s(]*\.[cm]?tsx?:\d+):\d+\)?$/m.exec(cause.stack ?? "")?.[1] : undefined;
  const needsContext =
    cause instanceof TypeError &&
    flags.context === undefined &&
    (takesContext ?? fs.readFileSync(spec, "utf8").includes(".context<"));
  return [
    `error[${code}]: ${spec}: ${message}`,
    ...(place && code !== "invalid-input" ? [`  = note: it was thrown from ${path.relative("", place)}`] : []),
    ...(needsContext ? ["  = help: this graph takes a context; give it one with --context MODULE"] : []),
    ...(inputHelp && cause instanceof TypeError && !needsContext ? [`  = help: ${printable(inputHelp)}`] : []),
    ...(code === "invalid-input" && flags.input === undefined && message?.startsWith("The input")
      ? ["  = help: give the input with --input JSON or --input @file"]
      : []),
    ...(code === "thread-paused" ? ["  = help: leave --input out to go on, or add --discard"] : []),
    ...(flags.thread === undefined ? [] : howToGoOn(code, commandFor(spec, flags)).map((help) => `  = help: ${help}`)),
  ].join("\n");
}

function howToGoOn(code: GraphError["code"] | undefined, command: string): string[] {
  switch (code) {
    case "node-failed":
    case "aborted":
      return [`the finished steps are kept; to go on: ${command}`];
    case "budget":
      return [`the finished steps are kept; raise the ceiling or give the price, and go on: ${command}`];
    case "limit":
      return ["this run cannot go on; to start a new one, give --input or --discard"];
    case "thread-mismatch":
      return ["if another graph made this thread, name another --thread; if this one has changed, give it a `migrate`"];
    default:
      return [];
  }
}
