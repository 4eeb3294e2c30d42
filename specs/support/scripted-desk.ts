// What the scripted model says at the support desk.
import type { BaseMessage } from "@langchain/core/messages";
import type { Line, Script } from "./scripted-model.js";
import type { Order } from "./shop.js";

function triage([, transcript]: BaseMessage[]): Line {
  const said = transcript!.text.split(/^human: /m).at(-1)!;
  const topic = /\b(human|person|lawyer)\b/i.test(said)
    ? "person"
    : /\b(poem|homework)\b/i.test(said)
      ? "other"
      : "shop";
  return [["sort", { topic }]];
}

function agent(messages: BaseMessage[]): Line {
  const [system, last] = [messages[0]!.text, messages.at(-1)!];
  const [, outcome] = /^Tell the customer: (.*)/m.exec(system) ?? [];
  if (outcome) return outcome;
  const said = messages.findLast(({ type }) => type === "human")!.text;
  const [order] = /\b[A-Z]\d{3}\b/.exec(said) ?? [];
  const [, topic, fact] = /my (.+?) is ([^.]+)/i.exec(said) ?? [];
  if (last.type === "human") {
    if (order) return [["look_up_order", { order }]];
    return fact ? [["remember", { topic, fact }]] : ["How can I help?", ...system.split("\n").slice(1)].join("\n");
  }
  if (last.name !== "look_up_order" || !last.text.startsWith("{")) return last.text;
  const { item, status, cents } = JSON.parse(last.text) as Order;
  return /refund/i.test(said) ? [["refund", { order, cents, reason: said }]] : `Your order of ${item} is ${status}.`;
}

export const DESK_PARTS: [string, Script][] = [
  ["Sort the customer's", triage],
  ["support agent", agent],
  [
    "Summarize this conversation",
    ([, text]) => `The customer wrote ${text!.text.match(/^user: /gm)?.length ?? 0} more messages.`,
  ],
];
