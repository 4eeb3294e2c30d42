// The pieces of a client's message. Each is refused with a 400 that names its field.
import { wellFormed } from "../../agents/json-text.js";
import { REMOVE_ALL_MESSAGES } from "../../agents/messages.js";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { badRequest } from "../../hosts/http/errors.js";

const LONGEST_ID = 256;
const LONGEST_LIST = 10_000;

export function checkedText(json: unknown, field: string): string {
  if (typeof json !== "string") throw badRequest(field, "must be text");
  return wellFormed(json);
}

export function checkedId(json: unknown, field: string): string {
  if (typeof json !== "string" || json === "" || json.length > LONGEST_ID)
    throw badRequest(field, `must be text of 1 to ${LONGEST_ID} characters`);
  if (json === REMOVE_ALL_MESSAGES) throw badRequest(field, "is reserved");
  return json;
}

export function checkedRecord(json: unknown, field: string): Values {
  if (!isUpdate(json)) throw badRequest(field, "must be an object");
  return json;
}

export function checkedList(json: unknown, field: string, most = LONGEST_LIST): unknown[] {
  if (!Array.isArray(json)) throw badRequest(field, "must be a list");
  if (json.length > most) throw badRequest(field, `has more than ${most} items`);
  return json;
}
