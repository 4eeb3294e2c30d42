// OpenAI's Chat Completions API.
import { halves, roleOf, textOf, type Format, type Usage } from "./format.js";

const openaiUsage = (usage: Usage | null) =>
  usage && {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    ...(usage.cached && { prompt_tokens_details: { cached_tokens: usage.cached } }),
    ...(usage.reasoning && { completion_tokens_details: { reasoning_tokens: usage.reasoning } }),
  };

export const openai: Format = {
  read: ({ messages }) =>
    messages.map(({ role, content, tool_calls: calls = [], tool_call_id: answers }: any) => ({
      role: roleOf(role),
      text: textOf(content),
      calls: calls.map(({ id, function: { name, arguments: args } }: any) => ({ id, name, args })),
      answers,
    })),
  tools: ({ tools = [] }) => tools.map((tool: any) => tool.function),
  cutOff: "length",
  refusal({ messages }: { messages: any[] }) {
    if (messages.some(({ content, tool_calls: calls }) => content == null && !calls?.length))
      return "a message has no content";
    const names = messages.flatMap(({ name, tool_calls: calls = [] }) => [
      name ?? "none",
      ...calls.map((call: any) => call.function.name),
    ]);
    if (names.some((name) => !/^[\w-]{1,64}$/.test(name))) return "a name does not match the pattern";
    const parts = messages.flatMap(({ role, content }) => (role === "tool" && Array.isArray(content) ? content : []));
    return parts.some(({ type, text }) => type !== "text" || text === undefined)
      ? "a tool's part is no text"
      : undefined;
  },
  ending: 3,
  whole: ({ model, usage, id, words, calls, stop }) => ({
    id,
    object: "chat.completion",
    model,
    choices: [
      {
        index: 0,
        finish_reason: stop ?? (calls.length > 0 ? "tool_calls" : "stop"),
        message: {
          role: "assistant",
          content: words.join(""),
          ...(calls.length > 0 && {
            tool_calls: calls.map(({ id, name, args }) => ({
              id,
              type: "function",
              function: { name, arguments: args },
            })),
          }),
        },
      },
    ],
    usage: openaiUsage(usage),
  }),
  frames({ model, usage, id, words, calls, stop }) {
    const frame = (rest: object) =>
      `data: ${JSON.stringify({ id, object: "chat.completion.chunk", model, ...rest })}\n\n`;
    const delta = (delta: object, reason: string | null = null) =>
      frame({ choices: [{ index: 0, delta, finish_reason: reason }] });
    return [
      delta({ role: "assistant", content: "" }),
      ...words.map((content) => delta({ content })),
      ...calls.flatMap(({ id, name, args }, index) => [
        delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
        ...halves(args).map((part) => delta({ tool_calls: [{ index, function: { arguments: part } }] })),
      ]),
      delta({}, stop ?? (calls.length > 0 ? "tool_calls" : "stop")),
      frame({ choices: [], usage: openaiUsage(usage) }),
      "data: [DONE]\n\n",
    ];
  },
};
