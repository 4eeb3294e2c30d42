// Encodes the fields of a state. graphc's own reducers never change an item or an entry, so one that is still there is still the same.
import { isOverwrite } from "../dsl/commands.js";
import type { Frame } from "../engine/frame.js";
import { pathStep, type Codec, type Json } from "../saving/codec.js";
import { Twin } from "../saving/twin.js";

type Entries = { [key: string]: Json };

interface Encoded {
  value: unknown;
  json: Json;
  /** Those since it was encoded. */
  writes: unknown[];
  twin?: Twin<Entries> | undefined;
}

function isUntagged(json: Json): json is Entries {
  return typeof json === "object" && json !== null && !Array.isArray(json) && !Object.hasOwn(json, "$");
}

export class FieldEncoder {
  private readonly codec: Codec;
  private readonly known = new WeakMap<Frame, Map<string, Encoded>>();

  constructor(codec: Codec) {
    this.codec = codec;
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
    const isList = (kind === "append" || kind === "messages") && Array.isArray(value);
    const twin = isNext && kind === "merge" && known ? this.merged(known, where) : undefined;
    const json =
      isList && known?.value !== value && Array.isArray(known?.json)
        ? this.items(value, known.value as unknown[], known.json, where)
        : (twin?.current ?? this.codec.encode(value, where));
    fields.set(field, { value, json, writes: [], twin });
    return json;
  }

  /** A record with the keys of its writes set, if that is all that has happened to it. */
  private merged({ json, writes, twin }: Encoded, where: string): Twin<Entries> | undefined {
    if (writes.length === 0 || !isUntagged(json) || writes.some(isOverwrite)) return undefined;
    const changes = writes.map((write) => this.codec.encode(write ?? {}, where));
    if (!changes.every(isUntagged)) return undefined;
    const next = twin ?? new Twin(json);
    next.with(new Map(changes.flatMap((entries) => Object.entries(entries))));
    return next;
  }

  /** Encodes a list whose earlier version is known. */
  private items(list: unknown[], earlier: unknown[], jsons: Json[], where: string): Json[] {
    let shared = 0;
    const most = Math.min(list.length, earlier.length);
    while (shared < most && Object.is(list[shared], earlier[shared])) shared++;
    const encoded = jsons.slice(0, shared);
    for (let at = shared; at < list.length; at++) {
      const isSame = at < earlier.length && Object.is(list[at], earlier[at]);
      encoded.push(isSame ? jsons[at]! : this.codec.encode(list[at], `${where}[${at}]`));
    }
    return encoded;
  }
}
