import { propertyType } from "../../typescript/index.js";
import { dearestOf, type ModelLibrary } from "../../read/evaluate/index.js";
import { agentIntrinsic, type AgentKind } from "../agents/index.js";
import { foreignInterrupts } from "./interrupts.js";
import { isMessageClass, isNewMessage, isPlainMessage, trimsMessages } from "./messages.js";
import { callsOfType, readCall } from "./runnables.js";
import { factsOf, followTool, hasRunnableMark, mayReturnDirect } from "./tools.js";

export const langChain: ModelLibrary = {
  integration: {
    runtime: "graphc/langchain/runtime",
    adapter: "langChain",
    option: { name: "langchain", type: "LangChainOptions" },
  },
  entry: "graphc/langchain",
  metersUnasked: true,
  package: "@langchain/core",
  modules: /^(graphc\/langchain$|@langchain\/|langchain(\/|$))/,
  intrinsic: (ev, { name, valueDeclaration }) =>
    valueDeclaration!.getSourceFile().fileName.includes("/runtime/integrations/langchain/")
      ? agentIntrinsic(ev, AGENTS, name)
      : undefined,
  callsOfType,
  useMethods: /^(invoke|stream|batch)$/,
  readCall,
  savesClass: isMessageClass,
  nodeFunctionOf: (ev, type) => (hasRunnableMark(ev, type) ? propertyType(ev.checker, type, "invoke") : undefined),
  isMessage: ({ symbol }) => !!symbol && isMessageClass(symbol),
  isPlainMessage,
  isNewMessage,
  trimsMessages,
  foreignInterrupts,
};

const AGENTS: AgentKind = {
  library: langChain,
  isTool: hasRunnableMark,
  listOf: (_ev, tools) => tools,
  mayReturnDirect,
  factsOf,
  followTool,
  costOfRequest: (ev, model, site) => dearestOf([{ most: 1 }, ev.modelCalls.perUse(model, site)]),
};
