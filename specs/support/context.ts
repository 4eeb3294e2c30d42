import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Tool } from "graphc/langchain";
import { CALENDAR, connect } from "./mcp.js";
import { sampleShop, type Shop } from "./shop.js";

/** All that any of the agents among the examples needs. */
export interface ExampleContext {
  model: BaseChatModel;
  user: string;
  tools: () => Promise<Tool[]>;
  shop: Shop;
}

export function contextWith(model: BaseChatModel): ExampleContext {
  return { model, user: "me", tools: connect(CALENDAR).tools, shop: sampleShop("me") };
}
