// The node that answers a model's tool calls.
import { RemoveMessage, type BaseMessage, type ToolMessage } from "@langchain/core/messages";
import { commandOf, goto, type Goto, type Route } from "../../dsl/commands.js";
import type { FieldKind, Fields } from "../../dsl/fields.js";
import type { Run } from "../../dsl/run.js";
import type { Update } from "../../dsl/spec.js";
import { Attempt } from "../../engine/attempt.js";
import { updatesOf } from "../../engine/commit.js";
import type { Values } from "../../engine/machine.js";
import { show } from "../../dsl/errors.js";
import { runParts } from "../../engine/features/parts.js";
import { fitResult } from "./blocks.js";
import { withLegalNames } from "./call-names.js";
import { changed } from "./classes.js";
import { withConfig } from "./config.js";
import { providerOf } from "./finish.js";
import type { StateTool } from "./state-tool.js";
import { answer, fieldsOf, type Tool } from "./tool-answer.js";
import { turnAt, type Turn } from "./tool-calls.js";
import { asOneUpdate } from "./updates.js";

/** A list, or a function that picks one for each visit. */
export type Tools<T, C> = readonly T[] | ((run: Run<C>) => readonly T[] | PromiseLike<readonly T[]>);

type FunctionOf<T> = T extends { readonly "~fields": Fields; readonly "~run"?: infer Fn } ? NonNullable<Fn> : never;
/** What every stateTool among `T` needs of the state and of the context. */
type Needs<T> = [FunctionOf<T>] extends [never]
  ? [unknown, unknown]
  : [FunctionOf<T>] extends [(args: never, s: infer S, run: Run<infer C>) => unknown]
    ? [S, C]
    : never;
type Writes<T> = T extends { readonly "~fields": infer F extends Fields } ? Update<F> : never;
type Targets<T> = T extends StateTool<infer _F, infer _C, infer To> ? To : never;
type Written<T, Field extends string> = { [K in Field]: BaseMessage[] } & ([Writes<T>] extends [never]
  ? unknown
  : Writes<T>);

export type ToolNode<T, C, Field extends string> = (
  s: { readonly [K in Field]: readonly BaseMessage[] } & Needs<T>[0],
  run: Run<C & Needs<T>[1]>,
  // The compiler checks the targets of a hand-off, so the type need not name them.
) => Promise<Written<T, Field> | ([Targets<T>] extends [never] ? never : Goto<never, Written<T, Field>>)>;

/** What one call has come to. Its result is the first of the messages that it writes. */
interface Outcome {
  update: Values;
  to: Route | undefined;
}

/**
 * Runs the open tool calls of the model's last message side by side, and answers them in order. Each is a task of its
 * own, so one can pause while the others finish for good.
 */
export function toolNode<T extends Tool, C = unknown, const Field extends string = "messages">(
  tools: Tools<T, C>,
  options?: { field?: Field },
): ToolNode<NoInfer<T>, C, NoInfer<Field>>;
export function toolNode(tools: Tools<Tool, unknown>, { field = "messages" } = {}): unknown {
  return (s: Values, run: Run) => runTools(tools, field, s, run);
}

/** One visit of a tool node. `direct` is where to go once a tool with `returnDirect` has succeeded. */
export async function runTools(
  tools: Tools<Tool, unknown>,
  field: string,
  s: Values,
  run: Run,
  direct?: Route,
): Promise<unknown> {
  const history = s[field] as BaseMessage[] | undefined;
  if (!Array.isArray(history)) throw new TypeError(`toolNode needs a messages() field named ${show(field)}`);
  const place = history.findLastIndex(({ type }) => type === "ai");
  const turn = turnAt(history, place);
  if (!turn || turn.open.length + turn.late.length === 0) return { [field]: [] };
  const offered = byName(typeof tools === "function" ? await tools(run) : tools);
  const calls = new Map(turn.open.map((call) => [call.id, call]));
  const outcomes = await eachCall(run, [...calls.keys()], (id, own) => answer(calls.get(id)!, offered, field, s, own));

  const first = outcomes.find(({ to }) => to !== undefined);
  const given = outcomes.map((outcome) => {
    const result = fitResult((outcome.update[field] as ToolMessage[])[0]!, providerOf(turn.message));
    if (outcome.to === undefined || outcome === first || isSameNodes(outcome.to, first!.to!)) return result;
    const content = `${result.text}\nError: this hand-off was not followed, since an earlier call had made another.`;
    return changed(result, { status: "error", content });
  });
  const [asking, results] = withLegalNames(turn.message, given, ({ name }) => !offered.has(name));
  // Providers want the results right after their calls, so the tools' own messages come last.
  const others = outcomes.flatMap(({ update }) => (update[field] as BaseMessage[]).slice(1));
  const mended = asking === history[place] || !asking.id ? [] : [asking];
  const update = asOneUpdate(
    [
      { [field]: [...mended, ...inPlace(results, turn, history), ...others] },
      ...outcomes.map(({ update: { [field]: _, ...rest } }) => rest),
    ],
    kindsOf(offered.values()),
  );
  const isDirect = turn.open.some(({ name }, n) => offered.get(name)?.returnDirect && results[n]!.status !== "error");
  const to = first?.to ?? (isDirect ? direct : undefined);
  return to === undefined ? update : goto(to, update);
}

/** Each `send` is work of its own, so two are never the same. */
function isSameNodes(one: Route, other: Route): boolean {
  const [these, those] = [[one].flat(), [other].flat()];
  return these.length === those.length && these.every((to) => typeof to === "string" && those.includes(to));
}

/** A message that was added since the calls, as during a pause, moves behind their results. It takes a new id to do so. */
function inPlace(results: ToolMessage[], { end, late }: Turn, history: readonly BaseMessage[]): BaseMessage[] {
  const since = history.slice(end).filter(({ id }) => id);
  const renamed = (message: BaseMessage): BaseMessage => changed(message, { id: crypto.randomUUID() });
  return [
    ...since.filter((message) => late.includes(message)).map(renamed),
    ...results,
    ...since.filter((message) => !late.includes(message)).map(renamed),
    ...since.map(({ id }) => new RemoveMessage({ id: id! })),
  ];
}

function byName(tools: readonly Tool[]): Map<string, Tool> {
  const named = new Map<string, Tool>();
  for (const tool of tools) {
    if (typeof tool?.invoke !== "function") throw new TypeError(`toolNode takes tools, and was given ${show(tool)}`);
    if ((named.get(tool.name) ?? tool) !== tool) throw new TypeError(`Two tools are named ${show(tool.name)}`);
    named.set(tool.name, tool);
  }
  return named;
}

function kindsOf(tools: Iterable<Tool>): Record<string, FieldKind> {
  return Object.fromEntries(
    [...tools].flatMap((tool) => Object.entries(fieldsOf(tool)).map(([name, { kind }]) => [name, kind])),
  );
}

/** Under `testRun` there is no engine to make tasks of the calls. */
async function eachCall(run: Run, ids: string[], work: (id: string, run: Run) => Promise<unknown>): Promise<Outcome[]> {
  if (run instanceof Attempt) {
    const tasks = await runParts(run, ids, (id, own) => withConfig(own as Attempt, undefined, () => work(id, own)));
    return tasks.map((task) => ({ update: updatesOf(task)[0]!, to: task.goto?.to as Route | undefined }));
  }
  const results = await Promise.all(ids.map((id) => work(id, run)));
  return results.map((result) => (commandOf(result) ?? { update: result }) as Outcome);
}
