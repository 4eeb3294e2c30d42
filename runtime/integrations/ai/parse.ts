// Checks one item of a write by the SDK's own schema, so that a thread never holds a message that cannot be sent.
import { modelMessageSchema } from "ai";
import { Refusal, show } from "../../dsl/errors.js";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import type { GivenMessage } from "./message.js";

const HELP = "a message is a string, or the AI SDK's { role, content }";
const ROLES: readonly unknown[] = ["system", "user", "assistant", "tool"];

/** A message passes here on its way out of a node, and again in each reducer. */
const checked = new WeakSet<object>();

/** A removal comes back as it is. */
export function parseMessage(item: unknown): GivenMessage {
  if (typeof item === "string") return { role: "user", content: item };
  if (!checked.has(item as object)) {
    const problem = problemOf(item);
    if (problem) throw new Refusal(problem);
    checked.add(item as object);
  }
  return item as GivenMessage;
}

export function isModelMessage(message: object): boolean {
  return modelMessageSchema.safeParse(message).success;
}

/** The SDK's own words quote the whole item, which may be private. */
function problemOf(item: unknown): string | undefined {
  if (!isUpdate(item)) {
    const name = typeof item === "object" && item !== null && `an instance of ${item.constructor?.name}`;
    return `${Array.isArray(item) ? "a list inside a list" : name || show(item)} is no message; ${HELP}`;
  }
  const { id, type, role, content } = item;
  if (id !== undefined && typeof id !== "string") return `a message's id is ${show(id)}, and must be text`;
  if (type === "remove") return role === undefined ? undefined : 'a message with a role has the type "remove"';
  if (content === undefined && "parts" in item) return "an item is a UIMessage; pass it through convertToModelMessages";
  if (!ROLES.includes(role)) return `an item is no message: its role is ${show(role)}; ${HELP}`;
  if (isModelMessage(item)) return undefined;
  const whose = `a message with the role ${show(role)}`;
  if (isModelMessage({ role, content })) return `${whose} has providerOptions that are not JSON objects by provider`;
  if (!Array.isArray(content) || role === "system") {
    const wanted = role === "system" ? "text" : role === "tool" ? "a list of parts" : "text or a list of parts";
    return `the content of ${whose} must be ${wanted}`;
  }
  const at = content.findIndex((part: unknown) => !isModelMessage({ role, content: [part] }));
  const kind = show((content[at] as Values | null | undefined)?.type);
  return `part ${at + 1} of ${whose}, of the type ${kind}, is not one that the AI SDK takes there`;
}
