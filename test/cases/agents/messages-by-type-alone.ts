// expect: unsaveable-state warning
// says: graphc/langchain
import type { BaseMessage } from "@langchain/core/messages";
import { append, END, state } from "graphc";

export default state({ log: append<BaseMessage>() }).graph({ start: "a", nodes: { a: () => {} }, edges: { a: END } });
