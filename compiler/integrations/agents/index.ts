// The functions that graphc exports for every model library.
import { ALWAYS, constant, native, objectOf, UNDEFINED } from "../../read/evaluate/index.js";
import type { Evaluator, Value } from "../../read/evaluate/index.js";
import { Options } from "./options.js";
import { DEFINITION, RUN, type ToolFacts, type AgentKind } from "./state-tools.js";
import { messagesField, toolAgent } from "./tool-agent.js";
import { toolNode } from "./tool-node.js";

export { DEFINITION, Options, RUN, type ToolFacts, type AgentKind };

export function agentIntrinsic(ev: Evaluator, kind: AgentKind, name: string): Value | undefined {
  switch (name) {
    case "messages":
      return native((_, node) => messagesField(ev, kind, node));
    case "stateTool":
      return native(([, definition = UNDEFINED, fn = UNDEFINED], node) => ({
        ...objectOf(ev, node, { [RUN]: fn, [DEFINITION]: definition }),
        open: ALWAYS,
      }));
    case "toolNode":
      return native(([tools = UNDEFINED, options], node) => {
        const given = new Options(ev, [options ?? UNDEFINED], node);
        const field = ev.anyOf(given.get("field").map((name) => (name === UNDEFINED ? constant("messages") : name)));
        return toolNode(ev, kind, { tools, field, approve: ev.anyOf(given.get("approve")) }, node);
      });
    case "toolAgent":
      return native(([first = UNDEFINED, second], node) => toolAgent(ev, kind, second && first, second ?? first, node));
    default:
      return undefined;
  }
}
