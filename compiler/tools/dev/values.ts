// Values as text that a person can edit and that reads back with no loss: the checkpoint format, made a little easier.
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Json, SavedClass } from "../../../runtime/dsl/saved.js";
import { Codec } from "../../../runtime/saving/codec.js";
import type { Control, Typed } from "./page/protocol.js";

function withReadableDates(_key: string, json: Json): Json {
  const { $: tag, v: time } = (json ?? {}) as { $?: Json; v?: Json };
  return tag === "Date" && typeof time === "number" ? { $: tag, v: new Date(time).toISOString() } : json;
}

function refusingBadDates(_key: string, json: Json): Json {
  const { $: tag, v: time } = (json ?? {}) as { $?: Json; v?: Json };
  if (tag === "Date" && typeof time === "string" && Number.isNaN(Date.parse(time)))
    throw new Error(`${JSON.stringify(time)} is not a date`);
  return json;
}

export class Values {
  private readonly codec: Codec;

  constructor(classes: readonly SavedClass[] = []) {
    this.codec = new Codec(classes);
  }

  write(value: unknown): string {
    return JSON.stringify(this.codec.encode(value, "The value"), withReadableDates, 2);
  }

  read(typed: Typed): [string, unknown][] {
    return typed.map(([name, json]) => {
      try {
        return [name, this.codec.decode(JSON.parse(json, refusingBadDates) as Json)];
      } catch (error) {
        throw new Error(`The value of ${JSON.stringify(name)} cannot be read: ${messageOf(error)}`);
      }
    });
  }

  /** A text box drops carriage returns, so a string with one is edited as JSON. */
  controlFor(name: string, value: unknown): Control {
    const isText = typeof value === "string" && !value.includes("\r");
    return isText
      ? { name, kind: "text", type: "text", required: true, text: value }
      : { name, kind: "json", type: "JSON", required: true, text: this.write(value) };
  }
}
