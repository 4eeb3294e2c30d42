import { Console } from "node:console";
import fs from "node:fs";
import path from "node:path";
import { inspect } from "node:util";
import type { Graph, GraphError, Interrupt } from "../../runtime/index.js";
import { hasErrors } from "../diagnostics/diagnostic.js";
import { printable } from "../diagnostics/pretty.js";
import { build } from "../index.js";
import { UsageError } from "../usage-error.js";
import { loaderFor, readContext, readInput } from "./load.js";
import { hasColour, printDiagnostics } from "./print.js";

export interface RunFlags {
  input?: string;
  context?: string;
  out: string;
  json?: boolean;
}

type Event = { step: number; path: string[] } & (
  | { type: "update"; node: string; update: object }
  | { type: "custom"; node: string; data: unknown }
  | ({ type: "interrupt" } & Interrupt)
  | { type: "state" }
  | { type: "done"; output: object }
);

export async function runCommand(spec: string, flags: RunFlags): Promise<number> {
  const input = readInput(flags.input);
  if (fs.existsSync(spec) && fs.statSync(spec).isDirectory())
    throw new UsageError(`${spec} is a folder; name one spec to run`);
  const { diagnostics, outputs } = await build(spec, { out: flags.out });
  printDiagnostics(diagnostics, process.stderr);
  if (hasErrors(diagnostics)) return 1;

  // With --json, whatever the user's code logs must not get into the JSON.
  if (flags.json) globalThis.console = new Console(process.stderr);
  const load = loaderFor(path.resolve(spec));
  const context = await readContext(load, flags.context);
  const abort = new AbortController();
  const interrupted = (): void => abort.abort();
  process.once("SIGINT", interrupted);
  try {
    const graph = (await load(outputs[0]!.file)).default as Graph;
    for await (const event of graph.stream(input as object, { context, signal: abort.signal }))
      show(event as Event, flags);
    return 0;
  } catch (error) {
    console.error(describeFailure(spec, error, flags));
    return 1;
  } finally {
    process.off("SIGINT", interrupted);
  }
}

function show(event: Event, { json }: RunFlags): void {
  const print = (text: string): void => void process.stdout.write(`${text}\n`);
  const colors = hasColour(process.stdout);
  const brief = (value: unknown): string =>
    inspect(value, {
      colors,
      depth: 4,
      breakLength: Infinity,
      compact: true,
      maxStringLength: 200,
      maxArrayLength: 20,
    });
  if (event.type === "done") {
    print(
      json
        ? JSON.stringify(event.output, asJson, 2)
        : `\n${inspect(event.output, { colors, depth: null, maxArrayLength: null, maxStringLength: null })}`,
    );
  } else if (event.type !== "state" && !json) {
    const where = `${String(event.step).padStart(3)}  ${printable([...event.path, event.node].join("/"))}`;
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

function describeFailure(spec: string, error: unknown, flags: RunFlags): string {
  const { name, code, message, cause } = (error ?? {}) as Partial<GraphError>;
  if (name !== "GraphError") return `graphc: ${spec} failed: ${message ?? String(error)}`;
  const place = cause instanceof Error ? /([^\s(]*\.[cm]?tsx?:\d+):\d+\)?$/m.exec(cause.stack ?? "")?.[1] : undefined;
  const needsContext =
    cause instanceof TypeError && flags.context === undefined && fs.readFileSync(spec, "utf8").includes(".context<");
  return [
    `error[${code}]: ${spec}: ${message}`,
    ...(place ? [`  = note: it was thrown from ${path.relative("", place)}`] : []),
    ...(needsContext ? ["  = help: this graph takes a context; give it one with --context MODULE"] : []),
    ...(code === "invalid-input" && flags.input === undefined
      ? ["  = help: give the input with --input JSON or --input @file"]
      : []),
  ].join("\n");
}
