// Ollama's own API.
import type { Answer, Format } from "./format.js";

const ollamaLine = ({ model, usage, stop = "stop" }: Answer, message: object, done: boolean) => ({
  model,
  message: { role: "assistant", content: "", ...message },
  done,
  ...(done && { done_reason: stop, prompt_eval_count: usage?.input, eval_count: usage?.output }),
});
const ollamaCalls = (calls: Answer["calls"]) =>
  calls.length > 0
    ? { tool_calls: calls.map(({ name, args }) => ({ function: { name, arguments: JSON.parse(args || "{}") } })) }
    : {};

export const ollama: Format = {
  // Its calls have no ids, so results are only counted.
  read: ({ messages = [] }) =>
    messages.map(({ role, content, tool_calls: calls = [] }: any) => ({
      role,
      text: content,
      calls: calls.map(({ function: call }: any) => ({
        id: "",
        name: call.name,
        args: JSON.stringify(call.arguments),
      })),
      ...(role === "tool" && { answers: "" }),
    })),
  tools: () => [],
  cutOff: "length",
  refusal: () => undefined,
  ending: 1,
  whole: (answer) => ollamaLine(answer, { content: answer.words.join(""), ...ollamaCalls(answer.calls) }, true),
  frames: (answer) =>
    [
      ...answer.words.map((content) => ollamaLine(answer, { content }, false)),
      ollamaLine(answer, ollamaCalls(answer.calls), false),
      ollamaLine(answer, {}, true),
    ].map((line) => `${JSON.stringify(line)}\n`),
};

/** Ollama's text models. It reads `response`, and passes over the rest. */
export const ollamaText: Format = {
  ...ollama,
  frames: (answer) =>
    [
      ...answer.words.map((response) => ({ ...ollamaLine(answer, {}, false), response })),
      ollamaLine(answer, {}, true),
    ].map((line) => `${JSON.stringify(line)}\n`),
};
