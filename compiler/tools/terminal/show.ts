// How `graphc run` prints a run.
import fs from "node:fs";
import path from "node:path";
import type { GraphError, Interrupt } from "../../../runtime/index.js";
import { printable } from "../../diagnostics/pretty.js";
import { commandFor } from "../cli/ask.js";
import { hasColour } from "./print.js";
import type { RunFlags } from "../cli/run.js";
import { describeValue } from "./values.js";

export type Event = { step: number; path: string[] } & (
  | { type: "update"; node: string; update: object }
  | { type: "custom"; node: string; data: unknown }
  | ({ type: "interrupt" } & Interrupt)
  | { type: "token"; node: string; messageId: string; text: string }
  | { type: "state" }
  | { type: "done"; output: { __interrupt__?: Interrupt[] } }
);

/** The message whose text the terminal's last line holds. */
let speaking: string | undefined;

function placeOf({ step, path: around, node }: Event & { node: string }): string {
  return `${String(step).padStart(3)}  ${printable([...around, node].join("/"))}`;
}

function showToken(event: Event & { type: "token" }): void {
  if (event.text === "") return;
  const start = speaking === event.messageId ? "" : `${speaking === undefined ? "" : "\n"}${placeOf(event)}  says `;
  speaking = event.messageId;
  process.stdout.write(start + event.text.split("\n").map(printable).join("\n"));
}

export function show(event: Event, { json }: RunFlags): void {
  const print = (text: string): void => void process.stdout.write(`${text}\n`);
  const colors = hasColour(process.stdout);
  const brief = (value: unknown): string => describeValue(value, "brief", colors);
  if (event.type === "token") return process.stdout.isTTY && !json ? showToken(event) : undefined;
  if (speaking !== undefined) print("");
  speaking = undefined;
  if (event.type === "done") {
    print(json ? JSON.stringify(event.output, asJson, 2) : `\n${describeValue(event.output, "full", colors)}`);
  } else if (event.type !== "state" && !json) {
    const where = placeOf(event);
    if (event.type === "update") print(`${where}  ${brief(event.update)}`);
    else
      print(event.type === "custom" ? `${where}  emits ${brief(event.data)}` : `${where}  asks ${brief(event.value)}`);
  }
}

/** What JSON would drop or refuse. */
function asJson(_key: string, value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

export function describeFailure(spec: string, error: unknown, flags: RunFlags, takesContext?: boolean): string {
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
    case "limit":
      return ["this run cannot go on; add --discard to start a new one"];
    case "thread-mismatch":
      return ["give the graph a `migrate`, or name another --thread"];
    default:
      return [];
  }
}
