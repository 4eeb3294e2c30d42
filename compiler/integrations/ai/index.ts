import { native, UNDEFINED, type ModelLibrary } from "../../read/evaluate/index.js";
import { agentIntrinsic, type AgentKind } from "../agents/index.js";
import { followFunctionsIn } from "./callbacks.js";
import { readCall, USES } from "./calls.js";
import { callsOfType, sdkName } from "./declarations.js";
import { ENTRY } from "./in-run-edits.js";
import { isMessage, savesClass } from "./messages.js";
import { meteredModel } from "./models.js";
import { factsOf, isTool, listOf, mayReturnDirect, withoutExecute } from "./tools.js";
import { noteGuarded } from "./unapproved.js";
import { mayBeUnmetered } from "./unmetered.js";

export const aiSdk: ModelLibrary = {
  integration: { runtime: "graphc/ai/runtime", adapter: "aiSdk", option: { name: "ai", type: "AiOptions" } },
  entry: ENTRY,
  metersUnasked: false,
  package: "ai",
  modules: /^graphc\/ai$/,
  intrinsic(ev, { name, valueDeclaration }) {
    if (!valueDeclaration!.getSourceFile().fileName.includes("/runtime/integrations/ai/")) return undefined;
    if (name === "withoutExecute") return native(([tools = UNDEFINED], site) => withoutExecute(ev, tools, site));
    if (name !== "inRun") return agentIntrinsic(ev, AGENTS, name);
    return native(([, model = UNDEFINED], site) => ev.unknown(site, { perUse: meteredModel(ev, model, site) }));
  },
  callsOfType: (_ev, type) => callsOfType(type),
  useMethods: USES,
  readCall,
  mayBeUnmetered,
  savesClass,
  isMessage,
  isPlainMessage: isMessage,
  trimsMessages: ({ valueDeclaration }) => sdkName(valueDeclaration) === "pruneMessages",
};

const AGENTS: AgentKind = {
  library: aiSdk,
  isTool,
  listOf,
  mayReturnDirect,
  factsOf,
  followTool: (ev, tool, made) => followFunctionsIn(ev, tool, "tool", made),
  noteGuarded,
  costOfRequest: meteredModel,
};
