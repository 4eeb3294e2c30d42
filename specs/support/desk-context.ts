// The support desk's context for each run of a server. The model is scripted, unless MODEL names a real one.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { RunCaller } from "graphc/server";
import { modelFromEnvironment } from "./live-context.js";
import { DESK_PARTS } from "./scripted-desk.js";
import { byPrompt, ScriptedModel } from "./scripted-model.js";
import { sampleShop, type Shop } from "./shop.js";

/** A shop must outlast a run, or it would forget a refund. Each customer gets the same two orders. */
const shops = new Map<string, Shop>();

/**
 * The customer is the thread's `owner`. The run's `user` is whoever started it, and that is one of the staff once a refund is
 * approved. There is no owner under `graphc run` and `graphc dev`.
 */
export default async function deskContext({ owner = "me" }: Partial<RunCaller> = {}): Promise<{
  model: BaseChatModel;
  user: string;
  shop: Shop;
}> {
  if (!shops.has(owner)) shops.set(owner, sampleShop(owner));
  const model = process.env.MODEL ? await modelFromEnvironment() : new ScriptedModel(byPrompt(DESK_PARTS));
  return { model, user: owner, shop: shops.get(owner)! };
}
