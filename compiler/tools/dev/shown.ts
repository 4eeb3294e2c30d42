// Values and their changes, as text for the page.
import { inspect, isDeepStrictEqual } from "node:util";
import { chatMessageOf } from "../terminal/chat.js";
import type { Change, Shown } from "./page/protocol.js";

function textOf(value: unknown): string {
  return inspect(value, { depth: 8, breakLength: 56, maxArrayLength: 200, maxStringLength: null });
}

/** Text is shown bare, unless it could be taken for a value of another type. */
function isProse(value: unknown): value is string {
  return (
    typeof value === "string" &&
    !/^\s*(true|false|null|undefined|NaN|-?Infinity|-?\d[\d.e+-]*n?|\[\]|\{\})?\s*$/.test(value.slice(0, 200))
  );
}

/** What is written to a messages field, where a string is the user's own message. */
export function showWritten(value: unknown): Shown {
  const list = [value].flat();
  if (list.length === 0 || !list.every((one) => typeof one === "string")) return show(value);
  return { messages: list.map((text) => ({ role: "you", text, calls: [] })) };
}

export function show(value: unknown): Shown {
  const list: unknown[] = Array.isArray(value) ? value : [value];
  // `inspect` would break prose into quoted pieces joined by `+`.
  if (list === value && list.every((one) => typeof one === "string") && list.some((one) => /\n|.{50}/.test(one)))
    return { texts: list };
  const messages = list.flatMap((one) => chatMessageOf(one) ?? []);
  if (list.length === 0 || messages.length < list.length) return { text: isProse(value) ? value : textOf(value) };
  return {
    messages: messages.map((message) => ({
      role: [message.role, message.name].filter(Boolean).join(" · "),
      text: message.text,
      calls: message.calls.map(({ name, args }) => `${name}(${textOf(args)})`),
    })),
  };
}

export function changesOf(before: object, after: object): Change[] {
  const old = new Map<string, unknown>(Object.entries(before));
  return Object.entries(after).flatMap(([field, value]: [string, unknown]): Change[] => {
    const was = old.get(field);
    if (isDeepStrictEqual(was, value)) return [];
    if (Array.isArray(was) && Array.isArray(value) && isDeepStrictEqual(was, value.slice(0, was.length)))
      return [{ field, added: true, before: undefined, after: show(value.slice(was.length)) }];
    return [
      { field, added: false, before: was === undefined || was === "" ? undefined : show(was), after: show(value) },
    ];
  });
}
