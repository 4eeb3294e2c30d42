// One step of a model, for the tool loop.
import { generateText, jsonSchema, streamText, type LanguageModel, type ModelMessage, type ToolSet } from "ai";
import type { ModelRequest } from "../../agents/library.js";
import { messageOf } from "../../dsl/errors.js";
import type { Run } from "../../dsl/run.js";
import { tied } from "./in-run.js";
import { mendedReply } from "./mended-reply.js";
import { partsOf, withParts, type GivenMessage, type MessagePart } from "./message.js";
import { unchecked, withoutExecute } from "./offered.js";
import { optionsOf } from "./options.js";
import { parseMessage } from "./parse.js";
import type { Reply } from "./replies.js";
import { isStreamed } from "./tokens.js";
import type { ToolRecord } from "./tool-result.js";

type Settings = Parameters<typeof generateText>[0] & Parameters<typeof streamText>[0];

export async function ask(
  model: LanguageModel,
  { system, messages, tools: own = {}, answer, isQuiet = false }: ModelRequest<ToolRecord>,
  run: Run,
): Promise<GivenMessage[]> {
  const tools: ToolSet = withoutExecute(own);
  if (answer)
    tools[answer.name] = { description: answer.description, inputSchema: unchecked(jsonSchema(answer.parameters)) };
  const given = [...(system ? [{ role: "system", content: system }] : []), ...messages].map(parseMessage);
  const { maxRetries, telemetry } = optionsOf(run);
  let reply: Reply | undefined;
  const settings = {
    model: tied(run, model, isQuiet, (begun) => (reply = begun)),
    // The loop may have put a message of its own behind an empty reply.
    messages: given.map((one, place) => (one.role === "assistant" ? mendedReply(given, place) : one)),
    allowSystemInMessages: true,
    tools,
    abortSignal: run.signal,
    maxRetries,
    experimental_telemetry: telemetry,
    // The context of tools, as version 6 and version 7 take it.
    experimental_context: run.context,
    toolsContext: Object.fromEntries(Object.keys(tools).map((name) => [name, run.context])),
  } as Settings;
  const made =
    !isQuiet && isStreamed(run) ? await streamed(settings) : (await generateText(settings)).response.messages;
  // The SDK leaves out an empty reply, and answers a call that it cannot read in words of its own.
  const message = made.find(({ role }) => role === "assistant") ?? { role: "assistant", content: [] };
  return [reply!.stored(withParts(message, partsOf(message).map(withoutBlanks)))];
}

async function streamed(settings: Settings): Promise<ModelMessage[]> {
  const result = streamText({ ...settings, onError: () => {} });
  let failure: { error: unknown } | undefined;
  for await (const part of result.fullStream) if (part.type === "error") failure ??= part;
  if (!failure) return (await result.response).messages;
  const { error } = failure;
  // Version 6 passes on a provider's error event as the data that it is.
  throw error instanceof Error
    ? error
    : new Error(messageOf((error as Error | null)?.message ?? error), { cause: error });
}

function withoutBlanks(part: MessagePart): MessagePart {
  return Object.fromEntries(Object.entries(part).filter(([, value]) => value !== undefined)) as unknown as MessagePart;
}
