// A shop's support desk. It sorts each message, looks orders up, and pays refunds: small ones at once, and large ones once
// one of the staff has approved them.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, overwrite, reducer, state, value } from "graphc";
import { messages, stateTool, toolAgent } from "graphc/langchain";
import { z } from "zod";
import { dollars, type Refund, type Shop } from "./support/shop.js";

/** The most that is paid with no approval. */
const SMALL_CENTS = 5000;

const Desk = state({
  messages: messages(),
  topic: value<"shop" | "person" | "other">("shop"),
  /** If the model asks for two at once, the first is handled. */
  refund: reducer((first: Refund | null, next: Refund) => first ?? next, null),
  approved: value(false),
  /** What has become of the last refund, for the agent to pass on. */
  outcome: value(""),
}).context<{ model: BaseChatModel; /** The customer, as you have signed them in. */ user: string; shop: Shop }>();

const lookUpOrder = stateTool(
  Desk,
  { name: "look_up_order", description: "Finds one of the customer's orders", schema: z.object({ order: z.string() }) },
  async ({ order }, _s, { context }) => (await context.shop.order(context.user, order)) ?? "They have no such order.",
);

const refund = stateTool(
  Desk,
  {
    name: "refund",
    description:
      "Asks for money back on an order. Ask for one at a time, and promise nothing until you are told the outcome",
    schema: z.object({ order: z.string(), cents: z.number().int().positive(), reason: z.string() }),
  },
  async (asked, _s, { context }) => {
    const order = await context.shop.order(context.user, asked.order);
    if (!order) return "They have no such order.";
    // Otherwise a large refund could be had as several small ones.
    if (order.refundedCents > 0) return "This order has had its refund.";
    if (asked.cents > order.cents) return `The order cost only ${dollars(order.cents)}.`;
    return { content: "The refund has been asked for.", update: { refund: asked }, goto: END };
  },
);

const remember = stateTool(
  Desk,
  {
    name: "remember",
    description: "Keeps a fact about the customer for later conversations. A topic holds one fact",
    schema: z.object({ topic: z.string().max(40), fact: z.string().max(200) }),
  },
  async ({ topic, fact }, _s, { store, context }) => {
    await store.put(["customers", context.user], topic, { fact });
    return "Remembered.";
  },
);

const agent = toolAgent(Desk, {
  tools: [lookUpOrder, refund, remember],
  limit: 6,
  retry: { attempts: 2 },
  history: { maxTokens: 6000, summarize: true },
  async prompt(s, { store, context }) {
    const known = await store.search<{ fact: string }>(["customers", context.user], { limit: 20 });
    return [
      "You are a shop's support agent. Be brief and kind, and look an order up before you speak of it.",
      ...known.map(({ key, value: { fact } }) => `The customer has said of their ${key}: ${fact}`),
      ...(s.outcome ? [`Tell the customer: ${s.outcome}`] : []),
    ].join("\n");
  },
});

const Triage = z.object({ topic: z.enum(["shop", "person", "other"]) });
const TRIAGE = `Sort the customer's last message. "person": they ask for a human, or it is about safety or the law. "other": it has \
nothing to do with a shop. "shop": all else, small talk too.`;

export default Desk.graph({
  input: ["messages"],
  output: ["messages"],
  budget: { calls: 300, tokens: 1_000_000, per: "thread" },
  start: "Triage",
  nodes: {
    Triage: {
      retry: { attempts: 2 },
      async run(s, { context }) {
        const recent = s.messages.filter(({ type }) => type !== "tool").slice(-4);
        const transcript = recent.map(({ type, text }) => `${type}: ${text.slice(0, 2000)}`).join("\n");
        const { topic } = await context.model
          .withStructuredOutput<z.infer<typeof Triage>>(Triage, { name: "sort" })
          .invoke(
            [
              ["system", TRIAGE],
              ["user", transcript],
            ],
            { tags: ["nostream"] },
          );
        return { topic, refund: overwrite(null), outcome: "" };
      },
    },
    Agent: { graph: agent, limit: { max: 3, else: "Escalate" } },
    Approve: (s, run) => ({ approved: run.interrupt({ customer: run.context.user, ...s.refund! }, z.boolean()) }),
    Pay: {
      retry: { attempts: 3 },
      async run(s, { once, context }) {
        const { order, cents } = s.refund!;
        await once("refund", ({ idempotencyKey }) => context.shop.refund(context.user, order, cents, idempotencyKey));
        return { refund: overwrite(null), outcome: `${dollars(cents)} has been refunded for order ${order}.` };
      },
    },
    Decline: (s) => ({ refund: overwrite(null), outcome: `The refund for order ${s.refund!.order} was declined.` }),
    async Escalate(s, { once, context, thread }) {
      const ticket = await once("ticket", ({ idempotencyKey }) =>
        context.shop.openTicket(context.user, thread, idempotencyKey),
      );
      const content = `${s.outcome} One of our staff will write to you. Your ticket is ${ticket}.`.trim();
      return { messages: { role: "assistant", content } };
    },
    Redirect: () => ({ messages: { role: "assistant", content: "I can help only with this shop and its orders." } }),
  },
  edges: {
    Triage: { route: (s) => s.topic, to: { shop: "Agent", person: "Escalate", other: "Redirect" } },
    Agent: (s) => (!s.refund ? END : s.refund.cents > SMALL_CENTS ? "Approve" : "Pay"),
    Approve: (s) => (s.approved ? "Pay" : "Decline"),
    Pay: "Agent",
    Decline: "Agent",
    Escalate: END,
    Redirect: END,
  },
  rules: {
    Pay: {
      after: "Approve",
      fresh: true,
      unchanged: ["refund"],
      when: (s) => s.approved,
      unless: (s) => s.refund !== null && s.refund.cents <= SMALL_CENTS,
    },
  },
});
