// The functions that graphc exports for every model library.
import { ALWAYS, constant, getMember, isLeftOut, native, objectOf, UNDEFINED } from "../../read/evaluate/index.js";
import type { Evaluator, Value } from "../../read/evaluate/index.js";
import { RUN, type ToolKind } from "./state-tools.js";
import { messagesField, toolAgent } from "./tool-agent.js";
import { toolNode } from "./tool-node.js";

export type { ToolKind };

export function agentIntrinsic(ev: Evaluator, kind: ToolKind, name: string): Value | undefined {
  switch (name) {
    case "messages":
      return native((_, node) => messagesField(ev, node));
    case "stateTool":
      return native(([, , fn = UNDEFINED], node) => ({ ...objectOf(ev, node, { [RUN]: fn }), open: ALWAYS }));
    case "toolNode":
      return native(([tools = UNDEFINED, options], node) => {
        const field = options && getMember(ev, options, constant("field"), node);
        return toolNode(ev, kind, tools, !field || isLeftOut(field) ? constant("messages") : field, node);
      });
    case "toolAgent":
      return native(([first = UNDEFINED, second], node) => toolAgent(ev, kind, second && first, second ?? first, node));
    default:
      return undefined;
  }
}
