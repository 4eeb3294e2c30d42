// The node that answers a model's tool calls.
import { ToolMessage, type BaseMessage } from "@langchain/core/messages";
import { commandOf, goto, isOverwrite, type Goto, type Route } from "../dsl/commands.js";
import type { FieldKind, Fields } from "../dsl/fields.js";
import type { Run } from "../dsl/run.js";
import type { Update } from "../dsl/spec.js";
import { Attempt, Pause } from "../engine/attempt.js";
import { updatesOf } from "../engine/commit.js";
import type { Values } from "../engine/machine.js";
import { isRecoverable } from "../engine/task.js";
import { GraphError, messageOf, Refusal, show } from "../errors.js";
import { runParts } from "../features/parts.js";
import { changed } from "./classes.js";
import { withConfig } from "./config.js";
import { toMessages } from "./messages.js";
import { scopes, type Scope, type StateTool } from "./state-tool.js";
import { failure, turnAt, type Call } from "./tool-calls.js";
import { asOneUpdate } from "./updates.js";

/** Any of LangChain's kinds of tool. */
export interface Tool {
  readonly name: string;
  invoke(call: never, config?: never): Promise<unknown>;
}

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
  return async (s: Values, run: Run): Promise<unknown> => {
    const history = s[field] as BaseMessage[] | undefined;
    if (!Array.isArray(history)) throw new TypeError(`toolNode needs a messages() field named ${show(field)}`);
    const place = history.findLastIndex(({ type }) => type !== "tool");
    const turn = turnAt(history, place);
    if (!turn?.open.length) return { [field]: [] };
    const offered = byName(typeof tools === "function" ? await tools(run) : tools);
    const calls = new Map(turn.open.map((call) => [call.id, call]));
    const outcomes = await eachCall(run, [...calls.keys()], (id, own) =>
      answer(calls.get(id)!, offered, field, s, own),
    );

    const handOff = outcomes.find(({ to }) => to !== undefined)?.to;
    const results = outcomes.map(({ update, to }) => {
      const result = (update[field] as ToolMessage[])[0]!;
      if (to === undefined || JSON.stringify(to) === JSON.stringify(handOff)) return result;
      const content = `${result.text}\nError: this hand-off was not followed, since an earlier call had made another.`;
      return changed(result, { status: "error", content });
    });
    // Providers want the results right after their calls, so the tools' own messages come last.
    const others = outcomes.flatMap(({ update }) => (update[field] as BaseMessage[]).slice(1));
    const mended = turn.message === history[place] || !turn.message.id ? [] : [turn.message];
    const update = asOneUpdate(
      [{ [field]: [...mended, ...results, ...others] }, ...outcomes.map(({ update: { [field]: _, ...rest } }) => rest)],
      kindsOf(offered.values()),
    );
    return handOff === undefined ? update : goto(handOff, update);
  };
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

function fieldsOf(tool: Tool): Fields {
  return (tool as Partial<StateTool>)["~fields"] ?? {};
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

/** One call, as a node of its own would return it. */
async function answer(call: Call, tools: Map<string, Tool>, field: string, s: Values, run: Run): Promise<unknown> {
  const failed = (problem: string): Values => ({ [field]: [failure(call, problem)] });
  const tool = tools.get(call.name);
  if (!tool) return failed(`there is no tool ${show(call.name)}. The tools are: ${[...tools.keys()].join(", ")}.`);
  if (call.fault) return failed(call.fault);
  // The arguments belong to the history, and a tool may change what it is given.
  const given = { id: call.id, name: call.name, args: structuredClone(call.args), type: "tool_call" };
  const scope: Scope = { s, run };
  scopes.set(given, scope);
  try {
    const output = await tool.invoke(given as never);
    const result = ToolMessage.isInstance(output)
      ? output
      : new ToolMessage({ tool_call_id: call.id, name: call.name, status: "success", content: textOf(output) });
    const update = checkedUpdate(scope.update ?? {}, fieldsOf(tool), field);
    const written = toMessages([result.tool_call_id === call.id ? result : changed(result, { tool_call_id: call.id })]);
    update[field] = [...written, ...((update[field] as BaseMessage[] | undefined) ?? [])];
    return scope.goto === undefined ? update : goto(scope.goto, update);
  } catch (error) {
    const execution = run instanceof Attempt ? run.execution : undefined;
    if (error instanceof Refusal) {
      // This is the author's mistake, which no model can correct.
      const problem = `ran the tool ${show(call.name)}, which ${error.message}`;
      throw execution?.error("invalid-update", run.node, problem) ?? new GraphError("invalid-update", problem);
    }
    if (error instanceof Pause || run.signal.aborted || (execution && !isRecoverable(execution, error))) throw error;
    return failed(typeof error === "string" ? error : messageOf(error));
  }
}

function textOf(output: unknown): string {
  return typeof output === "string" ? output : (JSON.stringify(output) ?? "");
}

/** A bad write is refused before its call counts as finished, so that the mended tool runs again. */
function checkedUpdate(update: Values, fields: Fields, history: string): Values {
  const entries = Object.entries(update).map(([field, write]) => {
    if (!Object.hasOwn(fields, field)) throw new Refusal(`wrote ${show(field)}, which is no field of its state`);
    if (field === history && isOverwrite(write))
      throw new Refusal(`overwrote ${show(field)}, which would drop the calls that are being answered`);
    if (write === undefined || isOverwrite(write) || (fields[field]!.kind !== "messages" && field !== history))
      return [field, write];
    try {
      return [field, toMessages(write)];
    } catch (error) {
      throw new Refusal(`wrote ${show(write)} to ${show(field)}, but ${messageOf(error)}`);
    }
  });
  return Object.fromEntries(entries) as Values;
}
