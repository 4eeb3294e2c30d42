// Values as text that a person can edit and that reads back with no loss: the checkpoint format, made a little easier.
import { approvedTool } from "../../../runtime/accepts/answers.js";
import type { Form } from "../../../runtime/accepts/index.js";
import { messageOf } from "../../../runtime/dsl/errors.js";
import type { Json, SavedClass } from "../../../runtime/dsl/saved.js";
import type { Interrupt } from "../../../runtime/engine/frame.js";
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

  /** A plain control only where all that the field can hold is of one kind, so that an edit cannot change its type unseen. */
  controlForEdit(name: string, value: unknown, { kind, type, choices = [] }: Form): Control {
    const control = { name, type, required: true, text: this.write(value) };
    // A text box drops carriage returns.
    if (kind === "text" && typeof value === "string" && !value.includes("\r")) return { ...control, kind, text: value };
    if (kind === "number" && Number.isFinite(value)) return { ...control, kind };
    if (kind === "choice" && choices.some((choice) => choice === value))
      return { ...control, kind, choices: choices.map((choice) => this.write(choice)) };
    return { ...control, kind: "json", type: kind === "loose" ? "JSON" : `${type}, as JSON` };
  }

  controlForAnswer(question: Interrupt, { kind, type, choices, sample }: Form): Control {
    const control: Control = { name: "answer", kind, type, required: true, text: "" };
    if (kind === "loose") control.type = "";
    if (kind === "json") control.text = this.write(sample);
    if (choices) control.choices = choices.map((choice) => this.write(choice));
    if (approvedTool(question) !== undefined)
      control.others = [
        ["true, with other arguments", this.write({ args: (question.value as { args: unknown }).args })],
        ["false, with a reason", this.write({ reason: "" })],
      ];
    return control;
  }
}
