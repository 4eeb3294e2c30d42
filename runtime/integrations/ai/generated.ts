// What the generated module of a graph that uses the AI SDK imports, as `graphc/ai/runtime`.
import { closeHistories } from "../../agents/closing.js";
import { forwardMessages } from "../../agents/forward.js";
import { salvageCalls } from "../../agents/salvage.js";
import { parseResult } from "../../agents/updates.js";
import type { Run } from "../../dsl/run.js";
import type { Attempt } from "../../engine/attempt.js";
import type { Adapter } from "../../engine/machine.js";
import { format } from "./format.js";
import { messageClasses } from "./message.js";
import { aroundCall } from "./options.js";
import { withReplies } from "./replies.js";
import { inScope, scopeOf } from "./scope.js";

export type { Message } from "./message.js";
export { addMessages, type MessagesWrite } from "./messages.js";
export type { AiOptions } from "./options.js";
export type { TokenEvent } from "./tokens.js";

export const aiSdk: Adapter = {
  option: "ai",
  classes: messageClasses,
  around: aroundCall,
  aroundNode,
  aroundRouter: (run, work) => inScope(run as Attempt, work),
  salvage: (machine, frame) => salvageCalls(format, machine, frame),
  forward: (machine, frame, update) => forwardMessages(format, machine, frame, update),
  settle: (machine, left, state) => closeHistories(format, machine, left, state),
};

async function aroundNode(run: Run, _input: unknown, node: () => unknown): Promise<unknown> {
  const result = await inScope(run as Attempt, node);
  return parseResult(withReplies(scopeOf(run).replies), run as Attempt, result);
}
