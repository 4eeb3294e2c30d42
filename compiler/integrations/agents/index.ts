// The functions that graphc exports for every model library.
import { ALWAYS, constant, getMember, isLeftOut, native, objectOf, UNDEFINED } from "../../read/evaluate/index.js";
import type { Evaluator, Value } from "../../read/evaluate/index.js";
import { DEFINITION, RUN, type ToolFacts, type ToolKind } from "./state-tools.js";
import { messagesField, toolAgent } from "./tool-agent.js";
import { toolNode } from "./tool-node.js";

export { inputOfSchema } from "./approvals.js";
export { DEFINITION, type ToolFacts, type ToolKind };

export function agentIntrinsic(ev: Evaluator, kind: ToolKind, name: string): Value | undefined {
  switch (name) {
    case "messages":
      return native((_, node) => messagesField(ev, node));
    case "stateTool":
      return native(([, definition = UNDEFINED, fn = UNDEFINED], node) => ({
        ...objectOf(ev, node, { [RUN]: fn, [DEFINITION]: definition }),
        open: ALWAYS,
      }));
    case "toolNode":
      return native(([tools = UNDEFINED, options], node) => {
        const option = (key: string): Value =>
          options && !isLeftOut(options) ? getMember(ev, options, constant(key), node) : UNDEFINED;
        const field = option("field");
        return toolNode(
          ev,
          kind,
          { tools, field: isLeftOut(field) ? constant("messages") : field, approve: option("approve") },
          node,
        );
      });
    case "toolAgent":
      return native(([first = UNDEFINED, second], node) => toolAgent(ev, kind, second && first, second ?? first, node));
    default:
      return undefined;
  }
}
