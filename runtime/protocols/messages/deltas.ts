// The `chunk` of a `token` event, of either library, as what it adds to its message.
import type { Values } from "../../engine/machine.js";
import { contentOf } from "./langchain.js";
import type { TextPart } from "./message.js";
import { firstText, recordOf, recordsOf } from "./values.js";

/** `index` counts the calls of one message from 0. A call starts once, before any of its arguments. */
export type Delta =
  | { type: "text" | "reasoning"; text: string }
  | { type: "call-start"; index: number; id: string; name: string }
  | { type: "call-args"; index: number; id: string; text: string };

interface Call {
  id: string | undefined;
  name: string | undefined;
  /** Set once it has started. */
  index: number | undefined;
  /** Arguments that have come before its id or its name. */
  held: string;
  hasArgs: boolean;
}

export function isLangChainChunk(chunk: unknown): boolean {
  return "content" in recordOf(chunk);
}

/** Takes the chunks of one message in order. */
export class DeltaReader {
  /** By id, and by the provider's own index. */
  private readonly calls = new Map<string | number, Call>();
  private last: Call | undefined;
  private count = 0;

  read(given: unknown): Delta[] {
    const chunk = recordOf(given);
    return isLangChainChunk(chunk) ? this.ofLangChain(chunk) : this.ofAi(chunk);
  }

  private ofLangChain(chunk: Values): Delta[] {
    const words = contentOf(chunk).filter(
      (part): part is TextPart => part.type === "text" || part.type === "reasoning",
    );
    const fragments = recordsOf(chunk.tool_call_chunks);
    const whole = (): Values[] =>
      recordsOf(chunk.tool_calls).map((call) => ({ ...call, args: JSON.stringify(call.args) }));
    return [...words, ...(fragments.length > 0 ? fragments : whole()).flatMap((fragment) => this.add(fragment))];
  }

  private ofAi({ type, text, toolCallId: id, toolName: name, delta, input }: Values): Delta[] {
    if (type === "text-delta" || type === "reasoning-delta")
      return [{ type: type === "text-delta" ? "text" : "reasoning", text: String(text) }];
    if (!firstText(id)) return [];
    // A whole call repeats its fragments.
    return this.add({ id, name, args: delta ?? (this.calls.get(id as string)?.hasArgs ? "" : input) });
  }

  private add(fragment: Values): Delta[] {
    const call = this.callOf(firstText(fragment.id), typeof fragment.index === "number" ? fragment.index : undefined);
    call.name ??= firstText(fragment.name);
    call.held += firstText(fragment.args) ?? "";
    const { id, name, held: text } = call;
    if (id === undefined || name === undefined) return [];
    const isNew = call.index === undefined;
    const index = (call.index ??= this.count++);
    call.held = "";
    call.hasArgs ||= text !== "";
    const start: Delta[] = isNew ? [{ type: "call-start", index, id, name }] : [];
    return text ? [...start, { type: "call-args", index, id, text }] : start;
  }

  /** Most providers give the id only with the first fragment, and some give every call the same index. */
  private callOf(id: string | undefined, place: number | undefined): Call {
    const placed = place === undefined ? (id === undefined ? this.last : undefined) : this.calls.get(place);
    const known = id === undefined ? placed : (this.calls.get(id) ?? (placed?.id === undefined ? placed : undefined));
    const call = known ?? { id, name: undefined, index: undefined, held: "", hasArgs: false };
    call.id ??= id;
    for (const key of [id, place]) if (key !== undefined) this.calls.set(key, call);
    return (this.last = call);
  }
}
