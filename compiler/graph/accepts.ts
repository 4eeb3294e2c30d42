// What is known of a graph for the sake of the clients of a server.
import type { Asked } from "../../runtime/engine/accepts.js";
import type { ValueType } from "./changes.js";

export type { Accepts, Asked, HeldTypes, ShortTemplate, ShortType, ShortTypes } from "../../runtime/engine/accepts.js";

/** TypeScript's `object`. Only its identity tells it from `{}`, which allows a string too. */
export const ANY_OBJECT: ValueType = { properties: [] };

/** One way in which a node can pause. */
export type PauseTypes =
  | (Pick<Asked, "after" | "hasSchema"> & { kind: "question"; question: ValueType; answer: ValueType })
  | { kind: "approval"; tool: string | undefined; args: ValueType };
