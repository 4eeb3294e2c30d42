// Decodes the states of a history, whose JSON shares what has not changed, so that their values share it too.
import type { Json } from "../dsl/saved.js";
import type { Codec } from "../saving/codec.js";
import { sharedStart } from "../saving/patch.js";

export class SharedValues {
  private readonly codec: Codec;
  private readonly parts = new WeakMap<object, unknown>();
  /** The last list of each field. Its reader has a copy. */
  private readonly lists = new Map<string, { json: Json[]; items: unknown[] }>();

  constructor(codec: Codec) {
    this.codec = codec;
  }

  /** The value itself is new. What it holds may be shared. */
  readonly field = (json: Json, field: string): unknown => {
    if (!Array.isArray(json)) return this.made(json);
    const { json: earlier = [], items = [] } = this.lists.get(field) ?? {};
    // A list that fails halfway must not be taken for whole.
    this.lists.delete(field);
    items.length = sharedStart(earlier, json);
    while (items.length < json.length) items.push(this.part(json[items.length]!));
    this.lists.set(field, { json, items });
    return items.slice();
  };

  private readonly part = (json: Json): unknown => {
    if (typeof json !== "object" || json === null) return json;
    if (!this.parts.has(json)) this.parts.set(json, this.made(json));
    return this.parts.get(json);
  };

  private made(json: Json): unknown {
    return this.codec.decodeWith(json, this.part);
  }
}
