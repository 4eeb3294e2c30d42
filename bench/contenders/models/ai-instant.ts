// The SDK's own mock keeps every request, so its heap would grow through a race.
import type { LanguageModel } from "ai";
import { reply, TURNS } from "./script.js";

const usage = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

export default {
  specificationVersion: "v3",
  provider: "instant",
  modelId: "instant",
  supportedUrls: {},
  doStream: () => Promise.reject(new Error("No contender streams")),
  async doGenerate({ prompt }) {
    const parts = prompt.flatMap((message) => (message.role === "tool" ? message.content : []));
    const results = parts.map((part) => part.type === "tool-result" && "value" in part.output && part.output.value);
    const said = reply(results, TURNS);
    const isDone = typeof said === "string";
    return {
      content: [
        isDone
          ? { type: "text", text: said }
          : { type: "tool-call", toolCallId: said.id, toolName: "echo", input: JSON.stringify(said.args) },
      ],
      finishReason: { unified: isDone ? "stop" : "tool-calls", raw: undefined },
      usage,
      warnings: [],
    };
  },
} satisfies Extract<LanguageModel, { specificationVersion: "v3" }>;
