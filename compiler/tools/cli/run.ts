import { Console } from "node:console";
import fs from "node:fs";
import path from "node:path";
import {
  resume,
  resumeEach,
  type Graph,
  type GraphError,
  type Interrupt,
  type Options,
} from "../../../runtime/index.js";
import { hasErrors } from "../../diagnostics/diagnostic.js";
import { printable } from "../../diagnostics/pretty.js";
import { canPause } from "../../graph/graph.js";
import { buildSpecs } from "../../project/build.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { ask, HOW_TO_ANSWER, howToResume } from "./ask.js";
import { openKeeping } from "./keeping.js";
import { loaderFor, readContext, readJson, readObject } from "../load.js";
import { printDiagnostics } from "../terminal/print.js";
import { describeFailure, show, type Event } from "../terminal/show.js";

export interface RunFlags {
  input?: string;
  context?: string;
  out: string;
  json?: boolean;
  thread?: string;
  resume?: string;
  resumeEach?: string;
  discard?: boolean;
}

export async function runCommand(spec: string, flags: RunFlags): Promise<number> {
  const given = givenBy(flags);
  if (fs.existsSync(spec) && fs.statSync(spec).isDirectory())
    throw new UsageError(`${spec} is a folder; name one spec to run`);
  const { report, specs } = await buildSpecs(spec, { out: flags.out });
  printDiagnostics(report.diagnostics, process.stderr);
  if (hasErrors(report.diagnostics)) return 1;

  // With --json, whatever the user's code logs must not get into the JSON.
  if (flags.json) globalThis.console = new Console(process.stderr);
  const load = loaderFor(path.resolve(spec));
  const context = await readContext(load, flags.context);
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && !flags.json;
  const abort = new AbortController();
  process.once("SIGINT", () => abort.abort());
  let keeping: Options | undefined;
  try {
    keeping = await openKeeping(flags.thread, canAsk && canPause(specs[0]!.analysis!.graph));
    const module = await load(report.outputs[0]!.file);
    const graph = (module.default as Graph).with({ ...keeping, context, signal: abort.signal, discard: flags.discard });
    const goesOn =
      flags.thread !== undefined && !flags.discard && ((await graph.getState())?.status ?? "done") !== "done";
    const open = await converse(graph, given ?? (goesOn ? null : {}), flags, canAsk);
    if (open.length > 0) console.error(howToResume(spec, open, flags));
    return 0;
  } catch (error) {
    console.error(describeFailure(spec, error, flags, specs[0]?.analysis?.graph.takesContext));
    return 1;
  } finally {
    await keeping?.checkpointer?.close();
    await keeping?.store?.close();
  }
}

function givenBy(flags: RunFlags): object | undefined {
  if (flags.thread === "") throw new UsageError("--thread is empty; give it an id");
  if (flags.discard && flags.thread === undefined)
    throw new UsageError("--discard needs --thread, to say which run to drop");
  if (flags.discard && (flags.resume ?? flags.resumeEach) !== undefined)
    throw new UsageError("--discard drops the open questions, so it cannot go with an answer");
  if (flags.input !== undefined) return readObject("--input", flags.input, 'fields, such as {"goal": 1000}');
  if (flags.resume === undefined && flags.resumeEach === undefined) return undefined;
  if (flags.thread === undefined) throw new UsageError("an answer needs --thread, to say which run it is for");
  if (flags.resume !== undefined) return resume(readJson("--resume", flags.resume));
  return resumeEach(readObject("--resume-each", flags.resumeEach!, 'answers by id, such as {"ID": true}'));
}

/** Runs to the end, asking at each pause if someone is there. Returns the questions that are left open. */
async function converse(graph: Graph, first: object | null, flags: RunFlags, canAsk: boolean): Promise<Interrupt[]> {
  let readings: Map<string, unknown[]> | undefined;
  let refusal: string | undefined;
  const hasReading = ({ id }: Interrupt): boolean => (readings?.get(id)?.length ?? 0) > 0;
  for (let input: object | null | undefined = first; ;) {
    let open: Interrupt[] = [];
    try {
      for await (const event of graph.stream(input) as AsyncIterable<Event>) {
        if (event.type === "done") open = event.output.__interrupt__ ?? [];
        const isPause = event.type === "interrupt" || open.length > 0;
        if (!canAsk || !isPause) show(event, flags);
      }
    } catch (error) {
      // An answer that was typed and refused is tried in its other reading, and then asked for again.
      if ((error as GraphError).code !== "invalid-resume" || input === first) throw error;
      refusal ??= (error as GraphError).message;
      open = (await graph.getState())!.interrupts;
    }
    if (!open.some(hasReading)) {
      if (refusal !== undefined && open.some(({ id }) => readings?.has(id)))
        console.error(`${printable(refusal)}\n${HOW_TO_ANSWER}`);
      refusal = undefined;
      readings = open.length > 0 && canAsk ? await ask(open) : undefined;
      if (!readings) return open;
    }
    input = resumeEach(Object.fromEntries(open.filter(hasReading).map(({ id }) => [id, readings!.get(id)!.shift()])));
  }
}
