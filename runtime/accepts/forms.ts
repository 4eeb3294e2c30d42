// The control that a page offers for a value of some type.
import type { HeldTypes, ShortType } from "../engine/accepts.js";
import type { Scalar } from "../engine/changes.js";
import type { Interrupt } from "../engine/frame.js";
import type { Machine } from "../engine/machine.js";
import { answerTypes, approvedTool } from "./answers.js";
import { isBinary } from "./instances.js";
import { entryOf, Reader } from "./reader.js";
import { wordsFor } from "./words.js";

export interface Form {
  /** `loose`: it takes any value, or it is not known which question it is. */
  kind: "choice" | "text" | "number" | "json" | "loose";
  /** The type in words. */
  type: string;
  choices?: Scalar[];
  /** For `json`: a value to start from. */
  sample?: unknown;
}

const DEEPEST_SAMPLE = 4;

export function answerForm(machine: Machine, question: Interrupt, earlier: number): Form {
  const [type, other] = approvedTool(question) === undefined ? answerTypes(machine, question, earlier) : BOOLEAN;
  return formOf(new Reader(machine.accepts?.shared), other ? "unknown" : type!);
}

const BOOLEAN: ShortType[] = ["boolean"];

export function heldForm({ fields, shared }: HeldTypes, field: string): Form {
  return formOf(new Reader(shared), entryOf(fields, field) ?? "unknown");
}

function formOf(reader: Reader, whole: ShortType): Form {
  const members = reader.membersOf(whole).filter((member) => member !== "undefined");
  if (members.includes("unknown")) return { kind: "loose", type: wordsFor(["unknown"]) };
  const type = wordsFor(members);
  const choices = members.map(choicesOf);
  if (choices.every((some) => some !== undefined)) return { kind: "choice", type, choices: choices.flat() };
  if (members.every(isText)) return { kind: "text", type };
  if (members.every((member) => member === "number")) return { kind: "number", type };
  return { kind: "json", type, sample: sampleOf(reader, whole, 0) };
}

function choicesOf(type: ShortType): readonly Scalar[] | undefined {
  if (typeof type === "object") return "among" in type ? type.among : undefined;
  return type === "boolean" ? [true, false] : type === "null" ? [null] : undefined;
}

function isText(type: ShortType): boolean {
  if (typeof type === "string") return type === "string";
  return "texts" in type || ("among" in type && type.among.every((value) => typeof value === "string"));
}

function sampleOf(reader: Reader, whole: ShortType, depth: number): unknown {
  const [type = "null"] = depth > DEEPEST_SAMPLE ? [] : reader.membersOf(whole);
  const inner = (part: ShortType): unknown => sampleOf(reader, part, depth + 1);
  if (typeof type === "string")
    return entryOf({ string: "", number: 0, bigint: "0", boolean: false, object: {} }, type) ?? null;
  if ("among" in type) return type.among[0];
  if ("texts" in type) return type.texts.join("0");
  if ("items" in type) return type.items.slice(0, type.least).map(inner);
  if ("has" in type) return Object.fromEntries(Object.entries(type.has).map(([key, part]) => [key, inner(part)]));
  if (!("instanceOf" in type) || isBinary(type.instanceOf)) return [];
  return type.instanceOf === "Date" ? new Date(0).toISOString() : null;
}
