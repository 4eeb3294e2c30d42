// The support desk, through its committed module.
import { memoryCheckpointer, memoryStore, overwrite, resume, resumeEach } from "graphc";
import { expect, test } from "vitest";
import desk, { cost } from "../../generated/support-desk.js";
import scriptedContext from "../../specs/support/scripted-context.js";
import { sampleShop } from "../../specs/support/shop.js";
import { eventsOf } from "./support.js";

const { model } = await scriptedContext();

function open(user = "ada", store = memoryStore()) {
  const shop = sampleShop("ada");
  const chat = desk.with({ context: { model, user, shop }, store, thread: "t", checkpointer: memoryCheckpointer() });
  const say = async (text: string) => (await chat.invoke({ messages: text })).messages!.at(-1)!.text;
  const refunded = async (id: string) => (await shop.order("ada", id))!.refundedCents;
  return { chat, say, refunded };
}

test.each([
  ["Where is A100?", "Your order of tea cups is delivered."],
  ["Where is Z999?", "They have no such order."],
  ["Let me talk to a human", "One of our staff will write to you. Your ticket is T1."],
  ["Write me a poem", "I can help only with this shop and its orders."],
])("%j is answered with %j", async (said, reply) => {
  expect(await open().say(said)).toBe(reply);
});

test("a small refund is paid at once, only once, and only to the order's owner", async () => {
  const { say, refunded } = open();
  expect(await say("Please refund A100")).toBe("$24.00 has been refunded for order A100.");
  expect(await say("Please refund A100")).toBe("This order has had its refund.");
  expect(await refunded("A100")).toBe(2400);
  expect(await open("eve").say("Please refund A100")).toBe("They have no such order.");
});

test.each([
  [true, 38_000, "$380.00 has been refunded for order B200."],
  [false, 0, "The refund for order B200 was declined."],
])("a large refund waits for the answer %s", async (answer, cents, reply) => {
  const { chat, refunded } = open();
  expect((await chat.invoke({ messages: "Refund B200" })).__interrupt__).toMatchObject([
    { node: "Approve", value: { customer: "ada", order: "B200", cents: 38_000 } },
  ]);
  expect(await refunded("B200")).toBe(0);
  expect((await chat.invoke(resume(answer))).messages!.at(-1)!.text).toBe(reply);
  expect(await refunded("B200")).toBe(cents);
});

test("the customer can write while an approval waits, and neither is lost", async () => {
  const { chat, refunded } = open();
  const [question] = (await chat.invoke({ messages: "Refund B200" })).__interrupt__!;
  await expect(chat.invoke({ messages: "It leaks, too" })).rejects.toMatchObject({ code: "thread-paused" });
  await chat.updateState({ messages: "It leaks, too" });
  const { messages } = await chat.invoke(resumeEach({ [question!.id]: true }));
  expect(messages!.slice(-2).map(({ text }) => text)).toEqual([
    "It leaks, too",
    "$380.00 has been refunded for order B200.",
  ]);
  expect(await refunded("B200")).toBe(38_000);
});

test("a small refund that is edited into a large one is not paid", async () => {
  const { chat, refunded } = open();
  await chat.invoke({ messages: "Refund A100" }, { pauseBefore: ["Pay"] });
  await chat.updateState({ refund: overwrite({ order: "B200", cents: 38_000, reason: "" }) });
  await expect(chat.invoke(null)).rejects.toMatchObject({ code: "rule", node: "Pay" });
  expect(await refunded("B200")).toBe(0);
});

test("what a customer says is remembered on their other threads, and on nobody else's", async () => {
  const store = memoryStore();
  await open("ada", store).say("My address is 5 Elm Street");
  expect(await open("ada", store).say("Hello")).toContain("5 Elm Street");
  expect(await open("eve", store).say("Hello")).toBe("How can I help?");
});

test("a long talk is summarised now and then, and ends at the thread's budget", async () => {
  const { chat } = open();
  const turns: any[][] = [];
  const talk = async () => {
    for (;;) turns.push(await eventsOf(chat.stream({ messages: "Where is A100? ".repeat(40) }), "usage"));
  };
  await expect(talk()).rejects.toMatchObject({ code: "budget" });
  const { usage, values } = (await chat.getState())!;
  expect(usage.thread.calls).toBe(300);
  expect(values.messages.filter(({ type }) => type === "human")).toHaveLength(turns.length + 1);
  expect(Math.max(...turns.flat().map(({ inputTokens }) => inputTokens))).toBeLessThan(6000);
  const summaries = turns.filter(({ length }) => length > 3).length;
  expect(summaries).toBeGreaterThan(0);
  expect(summaries).toBeLessThan(turns.length / 8);
  expect(Math.max(...turns.map(({ length }) => length))).toBeLessThanOrEqual(cost.calls);
});
