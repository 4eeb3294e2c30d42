// `migrate.state` converts the state and the writes to it. What else a thread of a lower version holds must fit as it is.
import { commandOf, isOverwrite, type Send } from "../dsl/commands.js";
import { show } from "../dsl/errors.js";
import type { ValueType } from "../engine/changes.js";
import type { Task } from "../engine/frame.js";
import type { Machine, Values } from "../engine/machine.js";
import { isUpdate } from "../engine/task.js";
import { Codec } from "../saving/codec.js";
import { FINISH_OR_DISCARD, mismatch } from "./mismatch.js";

function refuse(machine: Machine, what: string): never {
  throw mismatch(
    machine,
    `it holds ${what} that is of an earlier type, which \`migrate.state\` cannot convert; let the new type allow the old one, or ${FINISH_OR_DISCARD}`,
  );
}

function entryOf(types: Readonly<Record<string, ValueType>> | undefined, name: string): ValueType {
  return types && Object.hasOwn(types, name) ? types[name]! : "any";
}

/** `task` has the names that its nodes have now. A `part` of one, such as a tool call, has a key for its payload. */
export function refuseOldValues(machine: Machine, task: Task, isPart = false): void {
  const { payloads, answers, results = [] } = machine.savedTypes ?? {};
  const { node, sent, goto, status } = task;
  const sends = [goto?.to].flat().filter((to): to is Send => commandOf(to) === "send");
  const own = sent && !isPart && status !== "done" ? [{ node, payload: sent.payload }] : [];
  for (const send of [...own, ...sends])
    if (!isOfType(send.payload, entryOf(payloads, send.node))) refuse(machine, `a payload for ${show(send.node)}`);
  if (status === "done") return;

  for (const { answer, retired } of task.answers ?? []) {
    if (retired !== true && !decoded(answer).every((value) => isOfType(value, entryOf(answers, node))))
      refuse(machine, `an answer to ${show(node)}`);
  }
  for (const [key, result] of task.kept ?? []) {
    const types = results.filter(([owner, name]) => owner === node && (name ?? key) === key);
    if (types.length > 0 && !types.some(([, , type]) => isOfType(result, type)))
      refuse(machine, `a result of once(${show(key)}) in ${show(node)}`);
  }
}

/** Nothing for an answer that holds an instance, since only the checkpointer knows its class. */
function decoded(answer: Parameters<Codec["decode"]>[0]): unknown[] {
  try {
    return [new Codec().decode(answer)];
  } catch {
    return [];
  }
}

/** The write that a reducer takes can change though what it holds does not. */
export function refuseOldWrites(machine: Machine, update: Values): void {
  for (const [field, write] of Object.entries(update)) {
    if (write !== undefined && !isOverwrite(write) && !isOfType(write, entryOf(machine.savedTypes?.writes, field)))
      refuse(machine, `a write to ${show(field)}`);
  }
}

function isOfType(value: unknown, type: ValueType): boolean {
  if (typeof type === "string") return type === "any" || type === "unknown" || typeof value === type;
  if ("is" in type) return value === type.is;
  if ("matches" in type) return typeof value === "string" && new RegExp(type.matches, "s").test(value);
  if ("anyOf" in type) return type.anyOf.some((member) => isOfType(value, member));
  if ("setOf" in type) return value instanceof Set && [...value].every((item) => isOfType(item, type.setOf));
  if ("mapOf" in type)
    return value instanceof Map && [...value].every((pair) => isOfType(pair, { items: type.mapOf, least: 2 }));
  if ("items" in type) {
    const { items, least, rest = { anyOf: [] } } = type;
    return Array.isArray(value) && value.length >= least && value.every((one, at) => isOfType(one, items[at] ?? rest));
  }
  const { properties, rest, classes } = type;
  if (value === undefined || value === null || (classes && isUpdate(value))) return false;
  if (typeof value !== "object") return properties.length === 0 && !rest && !classes;
  const isListed = (key: string): boolean => properties.some(([name]) => name === key);
  return (
    properties.every(([name, part]) => isOfType((value as Values)[name], part)) &&
    (!rest || Object.entries(value).every(([key, one]) => isListed(key) || isOfType(one, rest)))
  );
}
