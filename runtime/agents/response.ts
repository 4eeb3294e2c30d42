// An agent's final answer as data. The model gives it by calling a tool, which every provider that has tools can do.
import { messageOf } from "../dsl/errors.js";
import type { Values } from "../engine/machine.js";
import type { ModelLibrary, ToolDescription } from "./library.js";
import { failure, openTurnAt } from "./open-calls.js";

export const ANSWER_TOOL = "final_answer";
export const REMINDER = `Now give your final answer, by calling ${ANSWER_TOOL}.`;

type Library<M> = ModelLibrary<M, never, never, never>;

export interface AnswerTool extends ToolDescription {
  /** The answer is no object, and so stands under the key `value`. */
  isWrapped: boolean;
}

export async function answerTool<M>(library: Library<M>, schema: object): Promise<AnswerTool> {
  const { $schema: _dialect, ...own } = await library.jsonSchemaOf(schema);
  // Providers take only an object with properties.
  const isWrapped = own.type !== "object" || own.properties === undefined;
  return {
    name: ANSWER_TOOL,
    description:
      "Gives your final answer, and ends your turn. Always finish by calling it, with no other tool beside it.",
    parameters: isWrapped ? wrapped(own) : own,
    isWrapped,
  };
}

/** A schema of `{ value }`. References start from the root, so definitions stay there, and any other follows the value. */
function wrapped(schema: Values): Values {
  const moved = (key: string, one: unknown): unknown =>
    key === "$ref" && typeof one === "string"
      ? one.replace(/^#(?=$|\/(?!\$defs\/|definitions\/))/, "#/properties/value")
      : one;
  const { $defs, definitions, ...value } = JSON.parse(JSON.stringify(schema, moved)) as Values;
  return {
    type: "object",
    properties: { value },
    required: ["value"],
    additionalProperties: false,
    ...($defs !== undefined && { $defs }),
    ...(definitions !== undefined && { definitions }),
  };
}

/** What to write for a model's replies: they, a result for each call of the tool, and the answer if one is sound. */
export async function readAnswer<M>(
  library: Library<M>,
  schema: object,
  { isWrapped }: AnswerTool,
  replies: M[],
): Promise<{ messages: M[]; answer?: { value: unknown } }> {
  const { format } = library;
  const place = replies.findLastIndex((one) => format.roleOf(one) === "assistant");
  const reply = replies[place];
  if (!reply || format.isPaused?.(reply)) return { messages: replies };
  const cut = format.cutOffBy?.(reply);
  const turn = openTurnAt(format, replies, place);
  if (!turn) {
    const answer = cut ? undefined : await inText(library, schema, format.contentOf(reply).text, isWrapped);
    return { messages: replies, ...(answer && { answer }) };
  }
  const own = turn.open.filter(({ name }) => name === ANSWER_TOOL);
  if (own.length === 0) return { messages: replies };
  const messages = replies.with(place, format.withCalls(reply, turn.calls));
  const refused = (problem: string): { messages: M[] } => ({
    messages: [...messages, ...own.map((call) => failure(format, call, problem))],
  });
  const call = own[0]!;
  if (cut) return refused(`your reply was cut off (${cut}).`);
  if (turn.open.length > 1) return refused(`call ${ANSWER_TOOL} once, with no other tool beside it.`);
  if (call.fault) return refused(call.fault);
  try {
    const args = structuredClone(call.args);
    const value = await library.parse(schema, isWrapped ? (args as Values | null)?.value : args);
    return { messages: [...messages, format.success(call, "Done.")], answer: { value } };
  } catch (error) {
    return refused(messageOf(error));
  }
}

/** A model may also write the JSON out, perhaps as a block of code. */
async function inText<M>(
  library: Library<M>,
  schema: object,
  text: string,
  isWrapped: boolean,
): Promise<{ value: unknown } | undefined> {
  try {
    const json: unknown = JSON.parse(text.trim().replace(/^```(?:json)?|```$/g, ""));
    const isInside = isWrapped && typeof json === "object" && json !== null && Object.keys(json).join() === "value";
    return { value: await library.parse(schema, isInside ? (json as Values).value : json) };
  } catch {
    return undefined;
  }
}
