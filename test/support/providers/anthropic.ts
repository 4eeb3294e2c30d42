// Anthropic's Messages API.
import { halves, textOf, type Format, type Sent, type Usage } from "./format.js";

/** Anthropic counts what is cached apart from the rest of the input. */
const anthropicUsage = (usage: Usage | null) =>
  usage && {
    input_tokens: usage.input - (usage.cached ?? 0) - (usage.written ?? 0),
    output_tokens: usage.output,
    cache_read_input_tokens: usage.cached,
    cache_creation_input_tokens: usage.written,
  };

const SEARCH = { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} };

/** Results stand in a user's message, before any of its text. */
function sentOf({ role, content }: any): Sent[] {
  if (!Array.isArray(content)) return [{ role, text: content }];
  const of = (type: string) => content.filter((block) => block.type === type);
  if (role === "user") {
    return content.map((block) =>
      block.type === "tool_result"
        ? { role: "tool", text: textOf(block.content), answers: block.tool_use_id }
        : { role, text: textOf([block]) },
    );
  }
  const calls = of("tool_use").map(({ id, name, input }) => ({ id, name, args: JSON.stringify(input) }));
  return [{ role, text: textOf(content), calls, thought: of("thinking")[0]?.thinking }];
}

export const anthropic: Format = {
  read: ({ system, messages }) => [
    ...(system ? [{ role: "system", text: textOf(system) }] : []),
    ...messages.flatMap(sentOf),
  ],
  tools: ({ tools = [] }) =>
    tools.flatMap(({ name, input_schema: parameters }: any) => (parameters ? { name, parameters } : [])),
  cutOff: "max_tokens",
  refusal({ messages }: { messages: any[] }) {
    const blocks = ({ content }: any) => (Array.isArray(content) ? content : [{ type: "text", text: content }]);
    const isEmpty = (message: any) =>
      blocks(message).length === 0 || blocks(message).some(({ text }: any) => text === "");
    if (messages.slice(0, -1).some(isEmpty)) return "all messages must have non-empty content";
    const all = messages.flatMap(blocks);
    if (all.some(({ type, name }) => type === "tool_use" && !/^[\w-]{1,128}$/.test(name)))
      return "a name does not match the pattern";
    if (all.some(({ type, input }) => type === "tool_use" && typeof input !== "object")) return "an input is no object";
    if (all.some(({ type, thinking, signature }) => type === "thinking" && signature !== `signed ${thinking}`))
      return "a thought has the wrong signature";
    const isSearching = all.some(({ type }) => type === "server_tool_use");
    return isSearching && messages.at(-1).role === "user" ? "a search has no result" : undefined;
  },
  ending: 2,
  whole: ({ model, usage, id, words, calls, stop, search, thought }) => ({
    id,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(thought ? [{ type: "thinking", thinking: thought, signature: `signed ${thought}` }] : []),
      ...(words.length > 0 ? [{ type: "text", text: words.join("") }] : []),
      ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: JSON.parse(args || "{}") })),
      ...(search ? [{ ...SEARCH, input: { query: search } }] : []),
    ],
    stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn"),
    usage: anthropicUsage(usage),
  }),
  frames({ model, usage, id, words, calls, stop, search, thought }) {
    const frame = (type: string, rest: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
    const thinking = [
      { type: "thinking_delta", thinking: thought },
      { type: "signature_delta", signature: `signed ${thought}` },
    ];
    const blocks = [
      ...(thought ? [{ start: { type: "thinking", thinking: "" }, deltas: thinking }] : []),
      ...(words.length > 0
        ? [{ start: { type: "text", text: "" }, deltas: words.map((text) => ({ type: "text_delta", text })) }]
        : []),
      ...calls.map(({ id, name, args }) => ({
        start: { type: "tool_use", id, name, input: {} },
        deltas: halves(args).map((part) => ({ type: "input_json_delta", partial_json: part })),
      })),
      ...(search
        ? [{ start: SEARCH, deltas: [{ type: "input_json_delta", partial_json: JSON.stringify({ query: search }) }] }]
        : []),
    ];
    const message = {
      id,
      type: "message",
      role: "assistant",
      model,
      content: [],
      usage: anthropicUsage(usage && { ...usage, output: 1 }),
    };
    const [start = "", ...rest] = blocks.flatMap(({ start, deltas }, index) => [
      frame("content_block_start", { index, content_block: start }),
      ...deltas.map((delta) => frame("content_block_delta", { index, delta })),
      frame("content_block_stop", { index }),
    ]);
    return [
      frame("message_start", { message }) + start,
      ...rest,
      frame("message_delta", {
        delta: { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn") },
        usage: { output_tokens: usage?.output },
      }),
      frame("message_stop"),
    ];
  },
};
