// OpenAI's chat completions on a free port of loopback: a call of the tool, and then the answer.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { reply } from "./script.js";

function completion(messages: { role: string; content: unknown }[]): object {
  const said = reply(
    messages.filter(({ role }) => role === "tool").map(({ content }) => content),
    1,
  );
  const isDone = typeof said === "string";
  const message = isDone
    ? { content: said }
    : {
        content: null,
        tool_calls: [
          { id: said.id, type: "function", function: { name: "echo", arguments: JSON.stringify(said.args) } },
        ],
      };
  return {
    id: `reply${messages.length}`,
    object: "chat.completion",
    created: 0,
    model: "gpt-4o",
    choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason: isDone ? "stop" : "tool_calls" }],
    usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
  };
}

/** Gives the base URL. */
export async function listen(): Promise<string> {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: Parameters<typeof completion>[0] };
    response.setHeader("content-type", "application/json").end(JSON.stringify(completion(messages)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}
