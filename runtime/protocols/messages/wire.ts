// Messages and chunks as LangGraph's clients read them. LangChain's own lose nothing on the way.
import type { Machine, Values } from "../../engine/machine.js";
import { readAi } from "./ai.js";
import { DeltaReader, isLangChainChunk, type Delta } from "./deltas.js";
import { writeLangChain } from "./langchain.js";
import { isLangChain, itemsOf } from "./saved.js";
import { recordOf, toJson } from "./values.js";

const BLANK = { additional_kwargs: {}, response_metadata: {} };

/** A history, or a write to one, as flat JSON messages. */
export function toWire(value: unknown): Values[] {
  return itemsOf(value).flatMap<Values>((item) =>
    isLangChain(item) ? flat(item) : writeLangChain(readAi(item)).map((message) => ({ ...message, ...BLANK })),
  );
}

/** A state or an update of this graph as JSON, with its messages flat. */
export function wireValues({ fields }: Machine, values: Values): Values {
  return Object.fromEntries(
    Object.entries(values)
      .filter(([, value]) => value !== undefined)
      .map(([field, value]) => [field, fields[field] === "messages" ? toWire(value) : toJson(value)]),
  );
}

/** Its `toJSON` would give the arguments of its constructor. */
function flat(message: Values): Values {
  const { graphc_summary: _summary, ...metadata } = recordOf(message.response_metadata);
  const own: Values = { additional_kwargs: {} };
  for (const key of Object.keys(message))
    if (message[key] !== undefined && !key.startsWith("lc_") && key !== "__proto__") own[key] = message[key];
  return toJson(Object.assign(own, { type: message.type, response_metadata: metadata })) as Values;
}

/** Takes the chunks of one message in order, and gives each as an `AIMessageChunk` that a client can join to the last. */
export class WireChunks {
  private readonly id: string;
  private readonly deltas = new DeltaReader();
  /** The block that is being written. Until there is reasoning, content is plain text. */
  private block: { type: string; index: number } | undefined;

  constructor(messageId: string) {
    this.id = messageId;
  }

  /** Nothing for a chunk that adds nothing. */
  read(chunk: unknown): Values | undefined {
    const { id } = this;
    if (isLangChainChunk(chunk)) return { ...flat(chunk as Values), id };
    const deltas = this.deltas.read(chunk);
    if (deltas.length === 0) return undefined;
    const content = this.contentOf(deltas[0]!);
    const fragments = deltas.flatMap((delta): Values | [] => {
      if (!("index" in delta)) return [];
      const said = delta.type === "call-start" ? { id: delta.id, name: delta.name, args: "" } : { args: delta.text };
      return { type: "tool_call_chunk", index: delta.index, ...said };
    });
    return { type: "ai", id, content, tool_calls: [], invalid_tool_calls: [], tool_call_chunks: fragments, ...BLANK };
  }

  private contentOf(delta: Delta): string | Values[] {
    if ("index" in delta) return "";
    const { type, text } = delta;
    if (type === "text" && !this.block) return text;
    if (this.block?.type !== type) this.block = { type, index: (this.block?.index ?? -1) + 1 };
    return [{ ...this.block, [type]: text }];
  }
}
