// The context for a real model, which the environment names: MODEL=openai:NAME, anthropic:NAME or ollama:NAME.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { contextWith, type ExampleContext } from "./context.js";

const PROVIDERS = new Map([
  ["openai", { client: "ChatOpenAI", key: "OPENAI_API_KEY" }],
  ["anthropic", { client: "ChatAnthropic", key: "ANTHROPIC_API_KEY" }],
  ["ollama", { client: "ChatOllama", key: undefined }],
]);

export async function modelFromEnvironment(): Promise<BaseChatModel> {
  const given = process.env.MODEL?.trim();
  const [, name = "", model] = /^(\w+):(.+)$/.exec(given ?? "") ?? [];
  const provider = PROVIDERS.get(name);
  if (!provider) {
    const problem = given ? `MODEL is ${JSON.stringify(given)}` : "MODEL is not set";
    throw new Error(`${problem}; set it to openai:NAME, anthropic:NAME or ollama:NAME`);
  }
  if (provider.key && !process.env[provider.key]) throw new Error(`${provider.key} is not set, and ${name} needs it`);
  const module = (await import(`@langchain/${name}`).catch((cause: unknown) => {
    throw new Error(`@langchain/${name} cannot be loaded; run npm install @langchain/${name}`, { cause });
  })) as Record<string, new (fields: object) => BaseChatModel>;
  return new module[provider.client]!({ model });
}

export default async function liveContext(): Promise<ExampleContext> {
  return contextWith(await modelFromEnvironment());
}
