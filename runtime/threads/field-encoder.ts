// Encodes the fields of a state. graphc's own reducers never change an item or an entry, so one that is still there, and has not been
// written again, is still the same.
import { isOverwrite } from "../dsl/commands.js";
import type { Json } from "../dsl/saved.js";
import type { Frame } from "../engine/frame.js";
import type { Values } from "../engine/machine.js";
import { pathStep, type Codec } from "../saving/codec.js";
import { DoubleBuffer } from "../saving/double-buffer.js";
import { sharedStart } from "../saving/patch.js";
import { SizeLimit } from "../saving/size-limit.js";
import type { Pairs } from "./document.js";

type Entries = { [key: string]: Json };

interface Encoded {
  value: unknown;
  json: Json;
  size: SizeLimit;
  /** Those since it was encoded. */
  writes: unknown[];
  buffer?: DoubleBuffer<Entries> | undefined;
}

/** A state as it was saved, and the values that have just been decoded from it, which no code of the user's has seen. */
export interface Decoded {
  saved: Pairs<Json>;
  values: Values;
}

/** Who has made the JSON of a field. Other classes might save the same value in another way. */
const makers = new WeakMap<object, { codec: Codec; size: SizeLimit }>();

function isUntagged(json: Json): json is Entries {
  return typeof json === "object" && json !== null && !Array.isArray(json) && !Object.hasOwn(json, "$");
}

function itemsOf(write: unknown): unknown[] {
  return [isOverwrite(write) ? write.value : write].flat();
}

export class FieldEncoder {
  private readonly codec: Codec;
  private readonly known = new WeakMap<Frame, Map<string, Encoded>>();

  constructor(codec: Codec) {
    this.codec = codec;
  }

  /** Takes over the JSON that an earlier call has made, so that what has not changed since is not encoded again. */
  adopt(frame: Frame, { saved, values }: Decoded): void {
    const kinds = new Map(frame.layout!.fields);
    const fields = new Map<string, Encoded>();
    for (const [field, json] of saved) {
      const maker = typeof json === "object" && json ? makers.get(json) : undefined;
      // A reducer of the user's may have changed its value in place.
      if (maker?.codec === this.codec && kinds.get(field) !== "reducer")
        fields.set(field, { value: values[field], json, size: maker.size.copy(), writes: [] });
    }
    this.known.set(frame, fields);
  }

  /** A field that is written may hold the very object that it held, with new contents. */
  written(frame: Frame, field: string, write: unknown): void {
    this.known.get(frame)?.get(field)?.writes.push(write);
  }

  /** With `isNext`, the version before the last may be used up. */
  field(frame: Frame, field: string, isNext: boolean): Json {
    const fields = this.known.get(frame) ?? new Map<string, Encoded>();
    this.known.set(frame, fields);
    const value = frame.state[field];
    const known = fields.get(field);
    if (known?.writes.length === 0 && Object.is(known.value, value)) return known.json;
    const where = `state${pathStep(field)}`;
    const kind = frame.layout!.fields.find(([name]) => name === field)?.[1];
    const encoded = (known && this.amended(known, value, kind, where, isNext)) ?? this.whole(value, where);
    fields.set(field, encoded);
    const { json, size } = encoded;
    if (typeof json === "object" && json) makers.set(json, { codec: this.codec, size });
    return json;
  }

  private whole(value: unknown, where: string): Encoded {
    const size = new SizeLimit();
    return { value, json: this.codec.encode(value, where, size), size, writes: [] };
  }

  /** What is added counts toward the field's own size, so that it never grows past what the next call can encode. */
  private amended(
    known: Encoded,
    value: unknown,
    kind: string | undefined,
    where: string,
    isNext: boolean,
  ): Encoded | undefined {
    const isList = (kind === "append" || kind === "messages") && Array.isArray(value) && Array.isArray(known.json);
    try {
      if (isList && known.value !== value)
        return { ...known, value, json: this.items(value, known, where), writes: [] };
      const buffer = isNext && kind === "merge" ? this.merged(known, where) : undefined;
      return buffer && { ...known, value, json: buffer.current, buffer, writes: [] };
    } catch {
      // The size still includes what has been replaced, so only the whole can tell. It also gives the error.
      return undefined;
    }
  }

  /** A record with the keys of its writes set, if that is all that has happened to it. */
  private merged({ json, size, writes, buffer }: Encoded, where: string): DoubleBuffer<Entries> | undefined {
    if (writes.length === 0 || !isUntagged(json) || writes.some(isOverwrite)) return undefined;
    const changes = writes.map((write) => this.codec.encode(write ?? {}, where, size));
    if (!changes.every(isUntagged)) return undefined;
    const next = buffer ?? new DoubleBuffer(json);
    next.with(new Map(changes.flatMap((entries) => Object.entries(entries))));
    return next;
  }

  /** Encodes a list whose earlier version is known. An object that is written again may have new contents. */
  private items(list: unknown[], { value, json, size, writes }: Encoded, where: string): Json[] {
    const [earlier, jsons] = [value as unknown[], json as Json[]];
    const written = new Set(writes.flatMap(itemsOf).filter((item) => typeof item === "object" && item !== null));
    const rewritten = written.size > 0 ? earlier.findIndex((item) => written.has(item as object)) : -1;
    const shared = Math.min(sharedStart(earlier, list), rewritten < 0 ? Infinity : rewritten);
    const rest: Json[] = [];
    for (let at = shared; at < list.length; at++) {
      const isSame = at < earlier.length && Object.is(list[at], earlier[at]) && !written.has(list[at] as object);
      rest.push(isSame ? jsons[at]! : this.codec.encode(list[at], `${where}[${at}]`, size));
    }
    return (shared === jsons.length ? jsons : jsons.slice(0, shared)).concat(rest);
  }
}
