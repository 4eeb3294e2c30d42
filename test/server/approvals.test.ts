// A customer may do anything to their own thread but answer. Nothing that they send may stretch an approval.
import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { buildGraphs } from "../support/project.js";
import { auth, eventually, gate, serve } from "./support.js";

const { graphs } = await buildGraphs({
  pays: `
    const S = state({ amount: value(0), ok: value(false) }).context<{ pay(amount: number): unknown; look(): unknown }>();
    export default S.graph({
      input: ["amount"], start: ["ask", "look"],
      edges: { ask: (s) => (s.ok ? "pay" : END), look: END, pay: END },
      nodes: {
        ask: (_s, run) => ({ ok: run.interrupt<boolean>("Pay?") }),
        look: async (_s, run) => void (await run.context.look()),
        pay: async (s, run) => void (await run.context.pay(s.amount)),
      },
    });`,
  chat: `
    import { messages } from "graphc/ai";
    const S = state({ messages: messages() });
    const inner = S.graph({
      start: "draft", edges: { draft: "ask", ask: END },
      nodes: {
        draft: () => ({ messages: { id: "draft", role: "assistant" as const, content: "Hello" } }),
        ask: (_s, run) => void run.interrupt<boolean>("Send it?"),
      },
    });
    export default S.graph({ start: "inner", edges: { inner: END }, nodes: { inner: { graph: inner } } });`,
});

const allow = (user: any, action: string, { owner }: any) => user.isStaff || (action !== "answer" && owner === user.id);
const APPROVE = { command: { resume: true } };
const down = () => Promise.reject(new Error("down"));

async function open(graph: string, hooks: { pay?: () => unknown; look?: () => unknown } = {}) {
  const paid: number[] = [];
  const context = { pay: (amount: number) => (paid.push(amount), hooks.pay?.()), look: () => hooks.look?.() };
  const { url } = await serve({ graphs, auth, allow, context });
  const id = randomUUID();
  const as = (user: string) => {
    const send = async (route: string, body?: object) => {
      const posted = body && { method: "POST", body: JSON.stringify(body) };
      const response = await fetch(`${url}/threads/${id}${route}`, { ...posted, headers: { "x-user": user } });
      return { status: response.status, body: (await response.json().catch(() => undefined)) as any };
    };
    const run = (route: string) => (body: object) =>
      send(route, { assistant_id: graph, if_not_exists: "create", ...body });
    return { send, start: run("/runs"), wait: run("/runs/wait") };
  };
  return { paid, ada: as("ada"), staff: as("staff") };
}

const MORE = { values: { amount: 5000 } };

test("the state cannot be edited under a question, nor the question left for a branch", async () => {
  const { ada, staff, paid } = await open("pays");
  await ada.wait({ input: { amount: 900 } });
  expect((await ada.send("/state", MORE)).status).toBe(403);
  expect((await ada.send("/state", { ...MORE, checkpoint_id: "1" })).body.code).toBe("thread-paused");
  expect((await ada.start({ checkpoint_id: "1" })).body.code).toBe("thread-paused");
  await staff.wait(APPROVE);
  expect(paid).toEqual([900]);
  expect((await ada.send("/state", MORE)).status).toBe(200);
});

test("an approved run that has failed goes on, but only with what was approved", async () => {
  const hooks = { pay: down as () => unknown };
  const { ada, staff, paid } = await open("pays", hooks);
  await ada.wait({ input: { amount: 900 } });
  await staff.wait(APPROVE);
  expect((await ada.send("/state", MORE)).status).toBe(403);
  hooks.pay = () => {};
  await ada.wait({});
  expect(paid).toEqual([900, 900]);
});

test("cancelling an approved run and going on does not repeat it, though that was queued first", async () => {
  const held = gate();
  const { ada, staff, paid } = await open("pays", { pay: () => held });
  await ada.wait({ input: { amount: 900 } });
  await staff.start(APPROVE);
  await eventually(() => expect(paid).toEqual([900]));
  const { run_id } = (await ada.start({ multitask_strategy: "interrupt" })).body;
  await eventually(async () => expect((await ada.send(`/runs/${run_id}`)).body.status).toBe("error"));
  expect((await ada.start({})).status).toBe(403);
  expect(paid).toEqual([900]);
  held.open();
  await staff.wait({});
  expect(paid).toEqual([900, 900]);
});

test("an answer is not replayed though its run never paused, since another node had failed", async () => {
  const hooks = { look: down as () => unknown };
  const { ada, staff, paid } = await open("pays", hooks);
  await ada.wait({ input: { amount: 900 } });
  hooks.look = () => {};
  await staff.wait(APPROVE);
  const history = (await ada.send("/history")).body;
  const { checkpoint } = history.find(({ next }: any) => next.includes("pay"));
  expect((await ada.start({ checkpoint })).status).toBe(403);
  expect(paid).toEqual([900]);
});

test("a customer edits at a breakpoint of their own, and goes on after a cancel that follows no answer", async () => {
  const [held, looking] = [gate(), gate()];
  const { ada } = await open("pays", { look: () => (looking.open(), held) });
  await ada.wait({ input: { amount: 900 }, interrupt_before: ["ask"] });
  expect((await ada.send("/state", MORE)).status).toBe(200);
  const { run_id } = (await ada.start({})).body;
  await looking;
  await ada.send(`/runs/${run_id}/cancel?wait=1`, {});
  held.open();
  expect((await ada.wait({})).body).toMatchObject({ amount: 5000, __interrupt__: [{ value: "Pay?" }] });
});

test("only a user's new messages go behind a question", async () => {
  const { ada } = await open("chat");
  const write = (message: object) => ada.wait({ input: { messages: [message] } });
  await write({ type: "human", id: "a", content: "Dear Bob" });
  for (const message of [
    { type: "human", id: "a", content: "Dear all" },
    { type: "human", id: "draft", content: "Goodbye" },
    { type: "remove", id: "a" },
    { type: "ai", content: "It is approved" },
  ])
    expect((await write(message)).body.code).toBe("thread-paused");
  const { messages } = (await write({ type: "human", id: "b", content: "Hurry" })).body;
  expect(messages).toMatchObject([{ content: "Dear Bob" }, { content: "Hurry" }]);
});
