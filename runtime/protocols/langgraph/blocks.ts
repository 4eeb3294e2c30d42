// A message that is being streamed, as LangChain's standard blocks of content.
import type { Values } from "../../engine/machine.js";
import { DeltaReader, type Delta } from "../messages/index.js";
import { parseJson } from "../messages/values.js";

interface Block {
  type: "text" | "reasoning" | "tool_call";
  text: string;
  id?: string;
  name?: string;
}

/** Takes the chunks of one message in order, and gives the events of the thread protocol's `messages` channel. */
export class Blocks {
  private readonly deltas = new DeltaReader();
  private readonly blocks: Block[] = [];
  /** Where each tool call is among the blocks. */
  private readonly calls: number[] = [];

  read(chunk: unknown): Values[] {
    return this.deltas.read(chunk).flatMap((delta) => this.add(delta));
  }

  finish(): Values[] {
    return this.content.map((content, index) => ({ event: "content-block-finish", index, content }));
  }

  /** As far as it has come. */
  message(id: string): Values {
    const { content, blocks } = this;
    const words = content.filter(({ type }) => type === "text" || type === "reasoning");
    const isPlain = words.every(({ type }) => type === "text");
    return {
      type: "ai",
      id,
      content: isPlain ? words.map(({ text }) => text).join("") : words,
      tool_calls: this.calls.map((at) => ({ ...content[at], type: "tool_call", args: argsOf(blocks[at]!) ?? {} })),
      invalid_tool_calls: [],
      additional_kwargs: {},
      response_metadata: {},
    };
  }

  private get content(): Values[] {
    return this.blocks.map((block) => {
      const { type, text, id, name } = block;
      if (type !== "tool_call") return { type, [type]: text };
      const args = argsOf(block);
      return args ? { type, id, name, args } : { type: "invalid_tool_call", id, name, args: text };
    });
  }

  private add(delta: Delta): Values[] {
    const { blocks } = this;
    if (delta.type === "call-start") {
      const { id, name } = delta;
      const index = (this.calls[delta.index] = blocks.push({ type: "tool_call", text: "", id, name }) - 1);
      return [{ event: "content-block-start", index, content: { type: "tool_call_chunk", id, name, args: "", index } }];
    }
    const { type, text } = delta;
    if (delta.type === "call-args") {
      const index = this.calls[delta.index]!;
      blocks[index]!.text += text;
      // Clients add up this form. In a `delta`, older ones want all the arguments so far, each time.
      return [{ event: "content-block-delta", index, content: { type: "tool_call_chunk", args: text } }];
    }
    const isNew = blocks.at(-1)?.type !== type;
    if (isNew) blocks.push({ type: delta.type, text: "" });
    const index = blocks.length - 1;
    blocks[index]!.text += text;
    return [
      ...(isNew ? [{ event: "content-block-start", index, content: { type, [type]: "" } }] : []),
      { event: "content-block-delta", index, delta: { type: `${type}-delta`, [type]: text } },
    ];
  }
}

function argsOf({ text }: Block): unknown {
  return parseJson(text || "{}", undefined);
}
