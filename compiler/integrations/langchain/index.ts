import { propertyType } from "../../typescript/index.js";
import type { ModelLibrary } from "../../read/evaluate/index.js";
import { agentIntrinsic } from "../agents/index.js";
import { foreignInterrupts } from "./interrupts.js";
import { isMessageClass, isNewMessage, isPlainMessage, trimsMessages } from "./messages.js";
import { callsOfType, readCall } from "./runnables.js";
import { factsOf, hasRunnableMark, mayReturnDirect } from "./tools.js";

export const langChain: ModelLibrary = {
  integration: {
    runtime: "graphc/langchain/runtime",
    adapter: "langChain",
    option: { name: "langchain", type: "LangChainOptions" },
  },
  package: "@langchain/core",
  modules: /^(graphc\/langchain$|@langchain\/|langchain(\/|$))/,
  intrinsic: (ev, { name, valueDeclaration }) =>
    valueDeclaration!.getSourceFile().fileName.includes("/langchain/")
      ? agentIntrinsic(ev, { isTool: hasRunnableMark, mayReturnDirect, factsOf }, name)
      : undefined,
  callsOfType,
  useMethods: /^(invoke|stream|batch)$/,
  readCall,
  savesClass: isMessageClass,
  nodeFunctionOf: (ev, type) => (hasRunnableMark(ev, type) ? propertyType(ev.checker, type, "invoke") : undefined),
  isPlainMessage,
  isNewMessage,
  trimsMessages,
  foreignInterrupts,
};
