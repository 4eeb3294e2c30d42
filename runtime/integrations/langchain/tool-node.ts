// The types of a tool node over LangChain's tools.
import type { BaseMessage } from "@langchain/core/messages";
import type { Approval, Approvals } from "../../agents/approval.js";
import type { Needs, Writes } from "../../agents/state-tool.js";
import { toolsNode } from "../../agents/tool-node.js";
import type { Goto } from "../../dsl/commands.js";
import type { Run } from "../../dsl/run.js";
import { library } from "./library.js";
import type { StateTool } from "./state-tool.js";
import type { Tool } from "./tool-result.js";

/** A list, or a function that picks one for each visit. */
export type Tools<T, C> = readonly T[] | ((run: Run<C>) => readonly T[] | PromiseLike<readonly T[]>);

type Targets<T> = T extends StateTool<infer _F, infer _C, infer To> ? To : never;
type Written<T, Field extends string> = { [K in Field]: BaseMessage[] } & ([Writes<T>] extends [never]
  ? unknown
  : Writes<T>);

/** By the name of a tool: whether a person must approve its calls. The compiler checks the names. */
// oxlint-disable-next-line typescript/no-explicit-any -- a list does not tie a tool's name to the type of its arguments
export type Approve<S> = Readonly<Record<string, Approval<any, S> | undefined>>;

export type ToolNode<T, C, Field extends string, S = unknown> = (
  s: { readonly [K in Field]: readonly BaseMessage[] } & Needs<T>[0] & S,
  run: Run<C & Needs<T>[1]>,
  // The compiler checks the targets of a hand-off, so the type need not name them.
) => Promise<Written<T, Field> | ([Targets<T>] extends [never] ? never : Goto<never, Written<T, Field>>)>;

/**
 * Runs the open tool calls of the model's last message side by side, and answers them in order. Each is a task of its
 * own, so one can pause while the others finish for good.
 */
export function toolNode<T extends Tool, C = unknown, const Field extends string = "messages", S = Needs<T>[0]>(
  tools: Tools<T, C>,
  options?: { field?: Field; approve?: Approve<S> },
): ToolNode<NoInfer<T>, C, NoInfer<Field>, NoInfer<S>>;
export function toolNode(tools: Tools<Tool, unknown>, options: { field?: string; approve?: Approvals } = {}): unknown {
  return toolsNode(library, { tools, field: options.field ?? "messages", approve: options.approve });
}
