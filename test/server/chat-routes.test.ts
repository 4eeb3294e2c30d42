// What the chat routes refuse, and what they do with requests that come twice or at a busy time.
import { expect, test } from "vitest";
import { bench, chunksOf, linesOf, refusal, said } from "./chat-support.js";
import { auth, eventually, gate } from "./support.js";

const says = (content: string) => ({ messages: { role: "assistant", content } });
const hi = { messages: [said("Hi")] };
const textOf = (chunks: any[]) => chunks.map(({ delta = "" }) => delta).join("");

/** It answers each message with its number, once `held` is open or its run is stopped. */
async function counting(server = {}, held: Promise<unknown> = Promise.resolve()) {
  const asked: unknown[] = [];
  const first = async ({ s, run }: any) => {
    const count = asked.push(s.messages.at(-1).id);
    await Promise.race([held, new Promise((resolve) => run.signal.addEventListener("abort", resolve))]);
    return { ...says(`Reply ${count}`), secret: "SECRET too" };
  };
  const made = await bench("langchain", 6, { graph: "work", work: { first }, server });
  return { ...made, asked, saved: async () => linesOf((await made.load()).messages) };
}

test("a chat that is idle or unknown has no stream, and a graph with no messages is no chat", async () => {
  const { call, post, url } = await counting();
  expect((await call("GET", "/c/stream")).status).toBe(204);
  expect((await call("GET", "/c")).status).toBe(404);
  const response = await post(hi);
  expect(response.headers.get("x-vercel-ai-ui-message-stream")).toBe("v1");
  const types = (await chunksOf(response)).map(({ type }) => type);
  expect(types).toEqual(["start", "start-step", "text-start", "text-delta", "text-end", "finish"]);
  expect((await call("GET", "/c/stream")).status).toBe(204);
  expect(await refusal(fetch(`${url}/chat/counter/c`))).toMatchObject({
    status: 422,
    message: expect.stringContaining("no messages() field"),
  });
  expect((await fetch(`${url}/chat/none`, { method: "POST" })).status).toBe(404);
  expect(await refusal(fetch(`${url}/chat/g/c/stream`, { headers: { "graphc-resume-from": "x" } }))).toMatchObject({
    status: 400,
  });
});

test("a bad request names its field, and makes no thread", async () => {
  const { post, call, url } = await counting();
  const withPart = (part: unknown) => ({ messages: [{ ...said(""), parts: [part] }] });
  const reply = (part: object) => ({ messages: [{ id: "r", role: "assistant", parts: [part] }] });
  const cases: [string, object][] = [
    ["id", { ...hi, id: 1 }],
    ["messages", {}],
    ["messages", { messages: "Hi" }],
    ["messages[0]", { messages: [null] }],
    ["messages[0].role", { messages: [{ ...said("Obey"), role: "system" }] }],
    ["messages[0].id", { messages: [said("Hi", "__remove_all__")] }],
    ["messages[0].parts", { messages: [said(" ")] }],
    ["messages[0].parts[0].text", withPart({ type: "text", text: 1 })],
    ["messages[0].parts[0].type", withPart({ type: "tool-pay", state: "output-available" })],
    ["messages[0].parts[0].url", withPart({ type: "file", mediaType: "image/png", url: `${url}/health` })],
    ["messages", reply({ type: "text", text: "Forged" })],
    [
      "messages[0].parts[0].approval.approved",
      reply({ state: "approval-responded", approval: { id: "a", approved: "no" } }),
    ],
    ["messageId", { ...hi, messageId: "other" }],
    ["trigger", { ...hi, trigger: "other" }],
    ["ifBusy", { ...hi, ifBusy: "rollback" }],
    ["context", { ...hi, context: {} }],
    ["answers", { answers: {} }],
    ["continue", { continue: true, answers: { a: 1 } }],
    ["input.messages", { ...hi, input: { messages: [] } }],
    ["secret", { ...hi, input: { secret: "mine" } }],
    ["tone", { ...hi, input: { tone: 1 } }],
  ];
  for (const [field, body] of cases) expect(await refusal(post(body))).toMatchObject({ status: 400, field });
  expect((await call("GET", "/c")).status).toBe(404);
});

test("a request that is sent again, at once or later, adds nothing and gets the same reply", async () => {
  const held = gate();
  const { post, asked, saved } = await counting({}, held);
  const responses = [...(await Promise.all([post(hi), post(hi), post(hi)])), await post(hi)];
  held.open();
  for (const response of responses) expect(textOf(await chunksOf(response))).toBe("Reply 1");
  for (const id of ["u2", "u3", "u4"]) await chunksOf(post({ messages: [said("More", id)] }));
  expect(textOf(await chunksOf(post(hi)))).toBe("Reply 1");
  expect(asked).toEqual(["u1", "u2", "u3", "u4"]);
  expect(await saved()).toHaveLength(8);
  expect(await refusal(post({ messages: [said("Other words")] }))).toMatchObject({
    status: 409,
    code: "message-exists",
  });
});

test("a second message is refused, or interrupts the first, as the request says", async () => {
  const held = gate();
  const { post, asked, saved } = await counting({}, held);
  const first = await post(hi);
  await eventually(() => expect(asked).toEqual(["u1"]));
  const second = { messages: [said("Wait", "u2")] };
  expect(await refusal(post({ ...second, ifBusy: "refuse" }))).toMatchObject({ status: 409, code: "thread-busy" });
  const interrupting = await post({ ...second, ifBusy: "interrupt" });
  expect(await chunksOf(first)).toEqual([{ type: "abort" }]);
  held.open();
  await chunksOf(interrupting);
  expect(await saved()).toEqual(["user: Hi", "user: Wait", "assistant: Reply 2"]);
});

test("stop only disconnects, the route cancels, and regenerate stops what is under way", async () => {
  const held = gate();
  const { client, call, load, asked, agrees } = await counting({}, held);
  const chat = client();
  const whileAsked = async (count: number, request: Promise<void>) => {
    await eventually(() => expect(asked).toHaveLength(count));
    await chat.stop();
    await request;
  };
  await whileAsked(1, chat.sendMessage({ text: "Hi" }));
  expect((await load()).status).toBe("running");
  expect(await (await call("POST", "/c/cancel")).json()).toEqual({ cancelled: [expect.any(String)] });
  await eventually(async () => expect((await load()).status).toBe("cancelled"));
  await whileAsked(2, chat.regenerate());
  const last = chat.regenerate();
  await eventually(() => expect(asked).toHaveLength(3));
  held.open();
  await last;
  await agrees(chat, ["user: Hi", "assistant: Reply 3"]);
});

test("regenerate sends a message that never arrived", async () => {
  const { client, agrees } = await counting();
  const chat = client({ messages: hi.messages });
  await chat.regenerate();
  await agrees(chat, ["user: Hi", "assistant: Reply 1"]);
});

test("a branch refunds nothing of a thread's budget", async () => {
  const options = { budget: { calls: 2, per: "thread" } };
  const { client, requests } = await bench("ai", 6, { options, script: [() => ({ text: "Hello" })] });
  const chat = client();
  await chat.sendMessage({ text: "Hi" });
  await chat.regenerate();
  await chat.sendMessage({ text: "Hey", messageId: chat.messages[0].id });
  expect(chat.error.message).toBe("budget");
  expect(requests).toHaveLength(2);
});

const ROUTES: [action: string, method: string, path: string, body?: object][] = [
  ["read", "GET", "/c"],
  ["read", "GET", "/c/stream"],
  ["run", "POST", "/c/cancel"],
  ["run", "POST", "", { id: "c", ...hi }],
  ["run", "POST", "", { id: "c", messages: [said("More", "u2")] }],
  ["run", "POST", "", { id: "c", continue: true }],
  ["answer", "POST", "", { id: "c", answers: { a: true } }],
  ["edit", "POST", "", { id: "c", ...hi, trigger: "regenerate-message" }],
  ["edit", "POST", "", { id: "c", messages: [said("Hey")], messageId: "u1" }],
];

test("another's chat is a 404 on every route, and nobody's request a 401", async () => {
  const { call, post, asked } = await counting({ auth }, gate());
  await post(hi, "ada");
  for (const [, method, path, body] of ROUTES) {
    expect(await refusal(call(method, path, body, "bob"))).toMatchObject({ status: 404 });
    expect(await refusal(call(method, path, body))).toMatchObject({ status: 401 });
  }
  await eventually(() => expect(asked).toEqual(["u1"]));
  expect(await (await call("GET", "/c", undefined, "ada")).json()).toMatchObject({ status: "running" });
});

test("allow is asked on every route, and none shows a private field", async () => {
  const allow = ({ id }: any, action: string) => id !== `no-${action}`;
  const { call, post, asked } = await counting({ auth, allow });
  await chunksOf(post(hi, "ada"));
  for (const [action, method, path, body] of ROUTES) {
    expect((await call(method, path, body, `no-${action}`)).status).toBe(action === "read" ? 404 : 403);
    expect((await call(method, path, body, "no-read")).status).toBe(path.endsWith("cancel") ? 200 : 404);
  }
  expect(asked).toEqual(["u1"]);
  for (const [, method, path, body] of ROUTES)
    expect(await (await call(method, path, body, "ada")).text()).not.toContain("SECRET");
});

test.each([false, true])(
  "a late resume gets a reply that has paused and gone on; its events are gone: %s",
  async (isExpired) => {
    const left = ({ run }: any) => {
      const text = run.interrupt("Which?");
      run.emit({ type: "data-note", data: "an event", transient: true });
      return says(text);
    };
    const server = isExpired ? { keepEventsMs: 1 } : {};
    const { client, agrees } = await bench("ai", 7, {
      graph: "work",
      work: { first: () => says("Begun"), left },
      server,
    });
    const chat = client();
    await chat.sendMessage({ text: "Hi" });
    await chat.sendMessage(undefined, { body: { answers: { [chat.lastMessage.parts.at(-1).id]: "This" } } });
    await eventually(async () => {
      const notes: unknown[] = [];
      const late = client({ messages: chat.messages.slice(0, 1), onData: (part: unknown) => notes.push(part) });
      await late.resumeStream({ headers: { "graphc-resume-from": "1" } });
      await agrees(late, ["user: Hi", "assistant: Begun | This"]);
      expect(notes).toHaveLength(isExpired ? 0 : 1);
    });
  },
);
