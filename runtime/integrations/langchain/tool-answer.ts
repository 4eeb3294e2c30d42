// Runs one tool call, and turns whatever comes of it into a result.
import type { BaseMessage } from "@langchain/core/messages";
import { toJsonSchema, Validator } from "@langchain/core/utils/json_schema";
import { goto, isOverwrite } from "../../dsl/commands.js";
import type { Fields } from "../../dsl/fields.js";
import type { Run } from "../../dsl/run.js";
import { Attempt, Pause } from "../../engine/attempt.js";
import type { Values } from "../../engine/machine.js";
import { isRecoverable } from "../../engine/task.js";
import { GraphError, messageOf, Refusal, show } from "../../dsl/errors.js";
import { toMessages } from "./messages.js";
import { scopes, type Scope, type StateTool } from "./state-tool.js";
import { failure, NO_SUCH_TOOL, type Call } from "./tool-calls.js";
import { resultOf } from "./tool-result.js";

/** Any of LangChain's kinds of tool. */
export interface Tool {
  readonly name: string;
  readonly schema?: unknown;
  readonly returnDirect?: boolean | undefined;
  invoke(call: never, config?: never): Promise<unknown>;
}

export function fieldsOf(tool: Tool): Fields {
  return (tool as Partial<StateTool>)["~fields"] ?? {};
}

/** One call, as a node of its own would return it. */
export async function answer(
  call: Call,
  tools: Map<string, Tool>,
  field: string,
  s: Values,
  run: Run,
): Promise<unknown> {
  const failed = (problem: string): Values => ({ [field]: [failure(call, problem)] });
  const tool = tools.get(call.name);
  if (!tool) return failed(`${NO_SUCH_TOOL} ${show(call.name)}. The tools are: ${[...tools.keys()].join(", ")}.`);
  if (call.fault) return failed(call.fault);
  // The arguments belong to the history, and a tool may change what it is given.
  const given = { id: call.id, name: call.name, args: structuredClone(call.args), type: "tool_call" };
  const scope: Scope = { s, run };
  if ("~fields" in tool) scopes.set(given, scope);
  try {
    const result = await resultOf(tool, given);
    const update = checkedUpdate(scope.update ?? {}, fieldsOf(tool), field);
    const written = toMessages([result]);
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
    return failed(typeof error === "string" ? error : messageOf(error) + faultsOf(tool, call, error));
  }
}

/** LangChain says what is wrong with the arguments only for a tool with a zod schema, and a model needs to know. */
function faultsOf({ schema }: Tool, { args }: Call, error: unknown): string {
  if (!messageOf(error).endsWith("did not match expected schema")) return "";
  try {
    const { errors } = new Validator(
      structuredClone(toJsonSchema(schema as never)) as never,
      "2019-09",
      false,
    ).validate(args);
    return errors.map((fault) => `\n${fault.instanceLocation}: ${fault.error}`).join("");
  } catch {
    return "";
  }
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
