import { Console } from "node:console";
import fs from "node:fs";
import path from "node:path";
import { readInput } from "../../../runtime/accepts/index.js";
import { messageOf } from "../../../runtime/dsl/errors.js";
import { partsOf } from "../../../runtime/hosts/runner/graphs.js";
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
import { canPause } from "../../graph/queries.js";
import { Workspace } from "../../project/workspace.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { ask, HOW_TO_ANSWER } from "./ask.js";
import { openStorage } from "./storage.js";
import { loaderFor, readContext, readJson, readObject } from "../load.js";
import { printDiagnostics } from "../terminal/print.js";
import { describeFailure, eventPrinter, howToResume, type Event, type RunFlags } from "../terminal/show.js";
import { table } from "../terminal/table.js";
import { addUsage, usageRows, type UsageByNode } from "../terminal/usage.js";

export async function runCommand(spec: string, flags: RunFlags): Promise<number> {
  const given = givenBy(flags);
  const costOptions = costOptionsOf(flags);
  if (fs.existsSync(spec) && fs.statSync(spec).isDirectory())
    throw new UsageError(`${spec} is a folder; name one spec to run`);
  const workspace = new Workspace(spec, { out: flags.out, needsSpec: true });
  const report = await workspace.build();
  printDiagnostics(report.diagnostics, process.stderr);
  if (hasErrors(report.diagnostics)) return 1;
  const checked = workspace.compiled(workspace.paths[0]!).analysis!.graph;

  // With --json, whatever the user's code logs must not get into the JSON.
  if (flags.json) globalThis.console = new Console(process.stderr);
  const load = loaderFor(path.resolve(spec));
  const context = await readContext(load, flags.context);
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && !flags.json;
  const abort = new AbortController();
  process.once("SIGINT", () => abort.abort());
  const used: UsageByNode = [];
  const onUsage: Options["onUsage"] = checked.isMetered ? (event) => addUsage(used, event) : undefined;
  let storage: Options | undefined;
  let inputHelp: (() => string | undefined) | undefined;
  try {
    storage = await openStorage(flags.thread, canAsk && canPause(checked));
    const module = await load(report.outputs[0]!.file);
    const options = { ...storage, ...costOptions, onUsage, context, signal: abort.signal, discard: flags.discard };
    const graph = (module.default as Graph).with(options);
    const goesOn =
      flags.thread !== undefined && !flags.discard && ((await graph.getState())?.status ?? "done") !== "done";
    if (flags.input !== undefined) inputHelp = () => misfitOf(graph, given);
    else if (!given && !goesOn)
      inputHelp = () => "the run was given no input; if it needs one, give it with --input JSON";
    const hidesFields = checked.output !== undefined && checked.output.length < checked.fields.length;
    const show = eventPrinter(flags.json, hidesFields);
    const open = await runToEnd(graph, given ?? (goesOn ? null : {}), show, canAsk).finally(() =>
      showUsage(graph, used, options, flags),
    );
    if (open.length > 0) console.error(howToResume(spec, open, flags));
    return 0;
  } catch (error) {
    console.error(
      describeFailure(spec, error, flags, { takesContext: checked.takesContext, inputHelp: inputHelp?.() }),
    );
    return 1;
  } finally {
    await storage?.checkpointer?.close();
    await storage?.store?.close();
  }
}

/** A call does not check the types of its input, so a wrong one shows only when a node trips over it. */
function misfitOf(graph: Graph, input: unknown): string | undefined {
  const [load] = partsOf(graph);
  try {
    readInput(load(), input);
    return undefined;
  } catch (error) {
    return `the input does not fit its type, so run again with another --input: ${messageOf(error)}`;
  }
}

async function showUsage(graph: Graph, used: UsageByNode, options: Options, { json }: RunFlags): Promise<void> {
  // A thread that cannot be read has failed the run, which says why.
  const saved = options.onUsage && options.checkpointer && (await graph.getState().catch(() => undefined));
  const rows = usageRows(used, saved?.usage);
  if (rows.length > 0) (json ? process.stderr : process.stdout).write(`\n${table(rows).join("\n")}\n`);
}

/** The graph checks what is in them. */
function costOptionsOf({ budget, prices }: RunFlags): Pick<Options, "budget" | "prices"> {
  return {
    budget: budget === undefined ? undefined : readObject("--budget", budget, 'ceilings, such as {"calls": 20}'),
    prices: prices === undefined ? undefined : (readObject("--prices", prices, "prices by model") as Options["prices"]),
  };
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
async function runToEnd(
  graph: Graph,
  first: object | null,
  show: (event: Event) => void,
  canAsk: boolean,
): Promise<Interrupt[]> {
  let answers: Map<string, unknown[]> | undefined;
  let refusal: string | undefined;
  const hasAnswer = ({ id }: Interrupt): boolean => (answers?.get(id)?.length ?? 0) > 0;
  for (let input: object | null | undefined = first; ;) {
    let open: Interrupt[] = [];
    try {
      for await (const event of graph.stream(input) as AsyncIterable<Event>) {
        if (event.type === "done") open = event.output.__interrupt__ ?? [];
        const isPause = event.type === "interrupt" || open.length > 0;
        if (!canAsk || !isPause) show(event);
      }
    } catch (error) {
      // An answer that was typed and refused is tried in its other interpretation, and then asked for again.
      if ((error as GraphError).code !== "invalid-resume" || input === first) throw error;
      refusal ??= (error as GraphError).message;
      open = (await graph.getState())!.interrupts;
    }
    if (!open.some(hasAnswer)) {
      if (refusal !== undefined && open.some(({ id }) => answers?.has(id)))
        console.error(`${printable(refusal)}\n${HOW_TO_ANSWER}`);
      refusal = undefined;
      answers = open.length > 0 && canAsk ? await ask(open) : undefined;
      if (!answers) return open;
    }
    input = resumeEach(Object.fromEntries(open.filter(hasAnswer).map(({ id }) => [id, answers!.get(id)!.shift()])));
  }
}
