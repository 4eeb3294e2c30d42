// The model of the tests' graphs. It is given LangChain's classes, since the reference server has a copy of its own.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * It calls a tool for each "add" or "pay" in the last message, and otherwise repeats that, a word at a time.
 * At a word "hold:FILE" it waits until there is such a file.
 */
export function scriptedModel({ BaseChatModel, AIMessageChunk, ChatGenerationChunk }) {
  class Scripted extends BaseChatModel {
    _llmType() {
      return "scripted";
    }

    bindTools() {
      return this;
    }

    async *_streamResponseChunks(messages, { signal }, run) {
      const id = crypto.randomUUID();
      for await (const fields of piecesOf(messages, signal)) {
        const message = new AIMessageChunk({ id, content: "", ...fields });
        const chunk = new ChatGenerationChunk({ text: message.text, message });
        yield chunk;
        await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
      }
    }

    async _generate(messages, options, run) {
      let whole;
      for await (const chunk of this._streamResponseChunks(messages, options, run))
        whole = whole?.concat(chunk) ?? chunk;
      return { generations: [whole] };
    }
  }
  return new Scripted({});
}

async function* piecesOf(messages, signal) {
  const words = messages.at(-1).text.split(" ");
  const tools = messages.at(-1).type === "human" ? words.filter((word) => word === "add" || word === "pay") : [];
  for (const [index, name] of tools.entries()) {
    yield { tool_call_chunks: [{ index, name, id: `call-${messages.length}-${index}`, args: '{"n":' }] };
    yield { tool_call_chunks: [{ index, args: `${index + 1}}` }] };
  }
  if (tools.length > 0) return;
  yield { content: "Re:" };
  for (const word of words) {
    if (!word.startsWith("hold:")) yield { content: ` ${word}` };
    else while (!fs.existsSync(word.slice("hold:".length))) await sleep(10, undefined, { signal });
  }
}
