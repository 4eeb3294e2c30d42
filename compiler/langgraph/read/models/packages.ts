// What the exports of packages are, by their names. One of LangChain's that is not listed may call any number of models.
import { PLAIN, UNKNOWN, type Provenance } from "./provenance.js";

const LANGCHAIN = /^(@langchain\/|langchain(\/|$))/;
/** Other clients and frameworks for models. Their calls are not counted, so they leave no number. */
const CLIENTS =
  /^(ai|openai|ollama(-[\w-]+)?|groq-sdk|cohere-ai|together-ai|replicate|llamaindex|genkit|deepagents|portkey-ai|@(ai-sdk|anthropic-ai|openai|openrouter|mistralai|mastra|llamaindex|lmstudio|huggingface|genkit-ai|cerebras|browserbasehq)\/[^/]+|@google\/(genai|generative-ai)|@google-cloud\/vertexai|@azure\/openai|@azure-rest\/ai-inference|@aws-sdk\/client-bedrock[\w-]*)(\/|$)/;
/** A relative path or an alias, which names a file of the project. */
const OWN_FILE = /^([./~#$]|@\/|src\/)/;

const MODELS =
  /^(Chat(?!Prompt|Message|Generation)[A-Z]\w*|(Azure|Bedrock)Chat\w*|(Azure)?OpenAI|Ollama|VertexAI|Cohere|Bedrock|Fake\w*(ChatModel|LLM)|(Base|Simple)?(ChatModel|LLM|LanguageModel)|ConfigurableModel|initChatModel)$/;
const COMBINES = /^(Runnable(Sequence|Map|Parallel|Lambda|Passthrough|Branch)|Dynamic(Structured)?Tool|tool)$/;
/** These are Runnables that call no model, or make such, unless they are given one. */
const MODEL_FREE = {
  modules:
    /\/(prompts|output_parsers|vectorstores|embeddings|document_loaders|text_splitter|textsplitters|tavily|exa)(\/|$)|^@langchain\/community\/tools\//,
  names: /(PromptTemplate|Embeddings|VectorStore|VectorStoreRetriever|VectorSearch|Splitter|(Pinecone|Weaviate)Store)$/,
};
const DATA = {
  modules:
    /^@langchain\/(core\/(messages|documents|outputs|callbacks|tracers|errors|utils\/(?!testing))|langgraph-checkpoint|langgraph-sdk\/react-ui)/,
  names:
    /^(\w+Message(Chunk)?|trimMessages|Document|Command|Send|Overwrite|\w+(Interrupt|Error|Saver)|(Base|InMemory)Store|addMessages|messagesStateReducer|toolsCondition|convertTo\w+|formatDocumentsAsString)$/,
};
/** These give what the caller of the graph has supplied. */
const SUPPLIED =
  /^(interrupt|get(Config|Store|Writer|CurrentTaskInput)|(ensure|patch)Config|mergeConfigs|\w*Config|Runtime)$/;

export type ExportKind = "model" | "combines" | "tools" | "model-free" | "data" | "supplied" | "other";

export function importedFrom(specifier: string, name: string): Provenance[] {
  const module = specifier.replace(/^npm:|^https:\/\/[^/]+\//, "").replace(/(?<=.)@[^/]*/, "");
  if (LANGCHAIN.test(module) || CLIENTS.test(module)) return [{ kind: "export", module, name }];
  return OWN_FILE.test(module) ? UNKNOWN : PLAIN;
}

export function kindOfExport({ module, name }: { module: string; name: string }): ExportKind {
  if (!LANGCHAIN.test(module)) return "other";
  if (DATA.modules.test(module) || DATA.names.test(name)) return "data";
  if (MODEL_FREE.modules.test(module) || MODEL_FREE.names.test(name)) return "model-free";
  if (MODELS.test(name) && !/(Chain|Agent|Tool)/.test(name)) return "model";
  if (COMBINES.test(name)) return "combines";
  if (name === "ToolNode") return "tools";
  return SUPPLIED.test(name) ? "supplied" : "other";
}
