// Diagnostics about pauses, and about the work that is kept across them.
import path from "node:path";
import type { Unstable } from "../../graph/effects.js";
import type { Span } from "../../graph/graph.js";
import { entry } from "../table.js";
import { quote } from "../words.js";

export const PAUSES = {
  "unstable-question": entry("warning", (d: { node: string; isCall: boolean } & Unstable, at) => {
    const onLine = ({ file, line }: Span): string => (file === at.file ? ` on line ${line}` : "");
    const use = d.used
      ? `that is used after the pause${onLine(d.used)}`
      : "graphc cannot rule out that an answer would then be used for something else";
    return {
      message: `${quote(d.node)} asks about a value that it makes again when it is resumed`,
      label: `another value makes the run ${d.isCall ? "call" : "ask"} again`,
      notes: [
        `${d.isCall ? "the call is given" : "the question shows"} what \`${d.text}\` gives${onLine(d.made)}, and ${use}`,
      ],
      help: `keep the first result: await run.once("name", () => ${d.text}(…))`,
    };
  }),
  "unawaited-once": entry("warning", (d: { node: string }) => ({
    message: `${quote(d.node)} does not wait for run.once`,
    label: "its promise is dropped",
    notes: ["the node counts as done even if this work fails, and the failure is an unhandled rejection"],
    help: "put `await` before it",
  })),
  "unawaited-call": entry("warning", () => ({
    message: "nothing waits for this run.call",
    label: "its promise is dropped",
    notes: ["its graph is stopped when the node returns, wherever it has got to"],
    help: "put `await` before it",
  })),
  "reused-key": entry("warning", (d: { node: string; key: string; takenAt: Span }, at) => {
    const { file, line, column } = d.takenAt;
    const isSame = file === at.file && line === at.line && column === at.column;
    const where = isSame
      ? "in an earlier iteration"
      : `on line ${line}${file === at.file ? "" : ` of ${path.basename(file)}`}`;
    return {
      message: `${quote(d.node)} uses the key ${quote(d.key)} of run.once for two pieces of work`,
      label: "this work is skipped",
      notes: [`the key already has a result, from the call ${where}, and that result is returned`],
      help: isSame ? "put the item's id or index in the key" : "give each call a key of its own",
    };
  }),
  "foreign-interrupt": entry("warning", () => ({
    message: "LangGraph's interrupt pauses nothing in a graphc run",
    label: "throws an error here",
    notes: ["in a tool, that error goes to the model as the tool's result, and nobody is asked"],
    help: "call run.interrupt; a tool gets `run` if it is made with stateTool",
  })),
  "caught-interrupt": entry("warning", (d: { node: string }) => ({
    message: `${quote(d.node)} calls interrupt inside a try whose catch does not rethrow`,
    label: "pauses by throwing",
    notes: ["the run pauses all the same, but the catch block and the code after it run first"],
    help: "move the call out of the try, or rethrow in the catch",
  })),
  "router-interrupt": entry("warning", () => ({
    message: "a router cannot pause, so a run that gets here fails",
    label: "called from a router",
    help: "ask in a node, and return goto(target) or write the answer for the router to read",
  })),
};
