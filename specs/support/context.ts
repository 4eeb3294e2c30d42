import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Tool } from "graphc/langchain";
import type { Library } from "../retrieval.js";
import library from "./local-library.js";
import { CALENDAR, connect } from "./mcp.js";
import { sampleShop, type Shop } from "./shop.js";

/** All that any of the examples needs. */
export interface ExampleContext extends Library {
  model: BaseChatModel;
  user: string;
  tools: () => Promise<Tool[]>;
  shop: Shop;
}

export function contextWith(model: BaseChatModel): ExampleContext {
  return { ...library, model, user: "me", tools: connect(CALENDAR).tools, shop: sampleShop("me") };
}
