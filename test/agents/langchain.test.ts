import { agentSuite } from "./suite/index.js";
import { langChain } from "./suite/langchain.js";

await agentSuite(langChain);
