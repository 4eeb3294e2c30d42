// Runs one of the SDK's tools as the SDK would, and makes of what it returns the message that a model is sent.
import { asSchema, type FlexibleSchema, type ModelMessage } from "ai";
import { jsonText, wellFormed } from "../../agents/json-text.js";
import type { ToolCall, ToolMarks, ToolScope } from "../../agents/library.js";
import { messageOf, Refusal, show } from "../../dsl/errors.js";
import { describeIssues, type Schema } from "../../dsl/schema.js";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { format, resultMessage, type ToolOutput } from "./format.js";
import type { GivenMessage } from "./message.js";
import { isModelMessage } from "./parse.js";

/** Any of the SDK's kinds of tool. Its own type would refuse one from a package that has another copy of its schemas. */
export interface Tool {
  readonly inputSchema: object;
}

export type ToolRecord = Readonly<Record<string, Tool>>;

/** What is read of a tool, in either version of the SDK. */
export interface RunnableTool extends ToolMarks {
  type?: string;
  deferLoading?: boolean;
  inputSchema: FlexibleSchema;
  contextSchema?: FlexibleSchema;
  needsApproval?: boolean | ((input: unknown, options: object) => boolean | PromiseLike<boolean>);
  onInputAvailable?: (options: object) => unknown;
  execute?: (input: unknown, options: object) => unknown;
  toModelOutput?: (options: { toolCallId: string; input: unknown; output: unknown }) => unknown;
  /** A stateTool has this in the place of `execute`, so that the SDK never runs it. */
  "~execute"?: (input: unknown, scope: ToolScope) => Promise<unknown>;
}

export function toolsByName(tools: ToolRecord): Map<string, RunnableTool> {
  if (typeof tools !== "object" || tools === null || Symbol.iterator in tools || tools instanceof Promise) {
    const what = Array.isArray(tools) ? "a list" : tools instanceof Promise ? "a promise" : show(tools);
    throw new TypeError(`graphc/ai takes tools as a record, such as { search }, and was given ${what}`);
  }
  const named = new Map(Object.entries(tools as Record<string, RunnableTool>));
  for (const [name, tool] of named) {
    if (
      typeof tool !== "object" ||
      tool === null ||
      !("inputSchema" in tool || "execute" in tool) ||
      "lc_kwargs" in tool
    )
      throw new TypeError(`${show(name)} is no tool of the AI SDK; make it with tool({ inputSchema, execute })`);
  }
  return named;
}

/** A `jsonSchema()` with no `validate` takes what it is given, as in the SDK. */
export async function parse(schema: unknown, value: unknown): Promise<unknown> {
  const standard = (schema as Partial<Schema> | undefined)?.["~standard"];
  const result = await (standard ? standard.validate(value) : asSchema(schema as FlexibleSchema).validate?.(value));
  if (!result) return value;
  const problem = "issues" in result && result.issues ? describeIssues(result.issues) : undefined;
  if (problem === undefined && "value" in result) return result.value;
  throw new Error(`the arguments do not fit the schema: ${problem ?? messageOf((result as Values).error)}`);
}

/** What `execute` and `needsApproval` are given beside the input. The context has a name in each version of the SDK. */
export async function callOptions(
  { contextSchema }: RunnableTool,
  { id }: ToolCall,
  { run }: ToolScope,
  messages: ModelMessage[],
): Promise<object> {
  const context = await (contextSchema ? parse(contextSchema, run.context) : Promise.resolve(run.context)).catch(
    (error: unknown) => {
      throw new Refusal(`has a contextSchema that run.context fails: ${messageOf(error).replace(/^.*?: /, "")}`);
    },
  );
  return { toolCallId: id, messages, abortSignal: run.signal, experimental_context: run.context, context };
}

export async function resultOf(
  tool: RunnableTool,
  call: ToolCall,
  scope: ToolScope,
  messages: ModelMessage[],
): Promise<GivenMessage> {
  const { execute, "~execute": withState } = tool;
  if (!execute && !withState)
    throw new Refusal("has no execute; give it one, or make it a stateTool that gets its result by run.interrupt");
  const input = await parse(tool.inputSchema, call.args);
  const options = await callOptions(tool, call, scope, messages);
  await tool.onInputAvailable?.({ ...options, input });
  const output = await (execute ? lastOf(execute.call(tool, input, options), scope) : withState!(input, scope));
  if (!tool.toModelOutput) return resultMessage(call, plainOutput(output));
  let made: unknown;
  try {
    made = await tool.toModelOutput({ toolCallId: call.id, input, output });
  } catch (error) {
    // The tool has had its effect, so this must not read as a call to make again.
    return resultMessage(call, plainOutput(`[The tool ran, but its result is unreadable: ${messageOf(error)}]`));
  }
  const result = resultMessage(call, sendable(made));
  if (!isModelMessage(result)) throw new Refusal("has a toModelOutput that gave no output, such as { type, value }");
  // An MCP server reports a failure as a result, and the SDK's client drops the mark.
  const isFailure = isUpdate(output) && output.isError === true && Array.isArray(output.content);
  return isFailure ? format.failure(call, format.readResult(result, call.id).text) : result;
}

/** What a tool yields before its last value is its progress. */
async function lastOf(output: unknown, { run }: ToolScope): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>) run.signal.throwIfAborted();
  return last;
}

function plainOutput(output: unknown): ToolOutput {
  return sendable({ type: typeof output === "string" ? "text" : "json", value: output });
}

/** The SDK refuses a history that holds anything but JSON, and a provider text that was cut inside a character. */
function sendable(output: unknown): ToolOutput {
  const { type, value } = Object(output) as Values;
  const withValue = (changed: unknown): ToolOutput => ({ ...(output as ToolOutput), value: changed }) as ToolOutput;
  if (type === "json" || type === "error-json") return withValue(asJson(value));
  if (type !== "content" || !Array.isArray(value))
    return typeof value === "string" ? withValue(wellFormed(value)) : (output as ToolOutput);
  return withValue(
    value.map((item: Values | null) =>
      typeof item?.text === "string" ? { ...item, text: wellFormed(item.text) } : item,
    ),
  );
}

function asJson(value: unknown): unknown {
  const text = jsonText(value);
  try {
    return JSON.parse(text || "null");
  } catch {
    return text;
  }
}
