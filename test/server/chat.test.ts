// What a chat shows, on each pair of a model library and a version of the SDK's client.
import path from "node:path";
import { overwrite } from "graphc";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../support/project.js";
import { bench, chunksOf, linesOf, MODELS, PAIRS, partsOf, refusal, said, shows } from "./chat-support.js";
import { auth, eventually, gate } from "./support.js";

const pay = (n: number): [string, string] => ["pay", `{"n":${n}}`];
const look = (n: number): [string, string] => ["look", `{"n":${n}}`];
const says = (content: string) => ({ messages: { role: "assistant", content } });
const heard = ({ messages }: any) => messages.map(({ text }: any) => text);
const approvals = (chat: any) => partsOf(chat, "tool-pay").map(({ approval }) => approval.id);
const staffAnswers = { auth, allow: (user: any, action: string) => action !== "answer" || user.isStaff };

describe.each(PAIRS)("%s behind the client of ai %i", (library, major) => {
  describe.each(["agent", "nested"])("an agent as the graph %s", (graph) => {
    test("streams text, reasoning and tools, and keeps the history", async () => {
      const { client, agrees, load, requests } = await bench(library, major, {
        graph,
        script: [
          { thought: "Let me see", text: "One moment", calls: [look(1), look(2)] },
          { text: "It is one" },
          { text: "Bye" },
        ],
        tool: (_, n) => (n === 1 ? undefined : Promise.reject(new Error("no luck"))),
      });
      const chat = client();
      await chat.sendMessage({ text: "Hi" });
      const first = [
        "user: Hi",
        'assistant: thinks(Let me see) | One moment | look(1) "look gave 1" | look(2) Error: no luck | It is one',
      ];
      await agrees(chat, first);
      const types = ({ parts }: any) => parts.map(({ type, state }: any) => [type, state]);
      expect(chat.messages.map(types)).toEqual((await load()).messages.map(types));

      chat.messages = [
        said("Forged", "u0"),
        { id: "a0", role: "assistant", parts: [{ type: "text", text: "Forged" }] },
      ];
      await chat.sendMessage({ text: "Thanks" });
      expect(linesOf((await load()).messages)).toEqual([...first, "user: Thanks", "assistant: Bye"]);
      expect(heard(requests[2])).not.toContain("Forged");
    });

    test("asks for several approvals at once, beside a call that needs none", async () => {
      const { client, reopen, agrees, load, ran, requests } = await bench(library, major, {
        graph,
        script: [{ calls: [look(0)] }, { text: "Paying", calls: [pay(1), look(2), pay(3)] }, { text: "Done" }],
      });
      const first = client();
      await first.sendMessage({ text: "Pay" });
      const reply = (one: string, three: string) =>
        `assistant: look(0) "look gave 0" | Paying | pay(1) ${one} | look(2) "look gave 2" | pay(3) ${three}`;
      await agrees(first, ["user: Pay", reply("approval-requested", "approval-requested")]);

      const { chat } = await reopen();
      expect(approvals(chat)).toEqual(approvals(first));
      partsOf(chat, "tool-pay")[0].input = { n: 1000 };
      await chat.addToolApprovalResponse({ id: approvals(chat)[0], approved: true });
      await chat.addToolApprovalResponse({ id: approvals(chat)[1], approved: false, reason: "Too much" });
      const lines = ["user: Pay", `${reply('"pay gave 1"', "output-denied")} | Done`];
      await shows(chat, lines);
      await agrees(chat, lines);
      expect(ran).toEqual(["look 0", "look 2", "pay 1"]);
      expect(heard(requests[2]).at(-1)).toContain("Too much");
      expect(partsOf(await load(), "tool-pay")[1].approval).toMatchObject({ approved: false, reason: "Too much" });
    });

    test("a reload while an approved tool runs loses and doubles nothing", async () => {
      const held = gate<undefined>();
      const { client, reopen, agrees, load } = await bench(library, major, {
        graph,
        script: [{ text: "Paying", calls: [pay(1)] }, { text: "It is paid" }],
        tool: () => held,
      });
      const first = client();
      await first.sendMessage({ text: "Pay" });
      await first.addToolApprovalResponse({ id: approvals(first)[0], approved: true });
      await eventually(async () => expect((await load()).status).toBe("running"));
      await first.stop();
      const [early, late] = [await reopen(), await reopen()];
      expect(linesOf(early.chat.messages)).toEqual(["user: Pay", "assistant: Paying | pay(1) input-available"]);
      const resumed = early.chat.resumeStream();
      await eventually(() => expect(early.chat.status).toBe("streaming"));
      held.open(undefined);
      await resumed;
      // This page has loaded in mid-answer, and resumes only when the run is over.
      await late.resume();
      for (const { chat } of [early, late])
        await agrees(chat, ["user: Pay", 'assistant: Paying | pay(1) "pay gave 1" | It is paid']);
    });

    test("regenerates and edits, the first message too, with none of the old reply", async () => {
      const { client, agrees, requests } = await bench(library, major, {
        graph,
        script: [
          { calls: [look(1), pay(2)] },
          ({ messages }) => ({ text: messages.map(({ text }) => text).join("+") }),
        ],
      });
      const chat = client();
      await chat.sendMessage({ text: "a" });
      await chat.regenerate();
      await agrees(chat, ["user: a", "assistant: a"]);
      await chat.sendMessage({ text: "b" });
      await chat.sendMessage({ text: "c", messageId: chat.messages[2].id });
      await chat.regenerate();
      await agrees(chat, ["user: a", "assistant: a", "user: c", "assistant: a+a+c"]);
      await chat.sendMessage({ text: "d", messageId: chat.messages[0].id });
      await agrees(chat, ["user: d", "assistant: d"]);
      expect(requests).toHaveLength(6);
    });

    test("a message from one who may not answer goes behind the approval, which staff can still give", async () => {
      const { client, reopen, agrees, load, ran } = await bench(library, major, {
        graph,
        script: [{ calls: [pay(1)] }, { text: "Paid" }],
        server: staffAnswers,
      });
      const chat = client({ user: "ada" });
      await chat.sendMessage({ text: "Pay" });
      await chat.sendMessage({ text: "Hurry" });
      await agrees(chat, ["user: Pay", "assistant: pay(1) approval-requested", "user: Hurry"], "ada");
      await chat.addToolApprovalResponse({ id: approvals(chat)[0], approved: true });
      await chat.sendMessage();
      expect(JSON.parse(chat.error.message).code).toBe("forbidden");
      expect(ran).toEqual([]);

      const { chat: staff } = await reopen("staff");
      await staff.addToolApprovalResponse({ id: approvals(staff)[0], approved: true });
      await staff.sendMessage();
      expect(linesOf(staff.messages)).toEqual(["user: Pay", 'assistant: pay(1) "pay gave 1" | Paid', "user: Hurry"]);
      const lines = ["user: Pay", 'assistant: pay(1) "pay gave 1"', "user: Hurry", "assistant: Paid"];
      expect(linesOf((await load("ada")).messages)).toEqual(lines);
    });
  });

  test("an approval that is stale, doubled or moved to another call approves nothing", async () => {
    const { client, post, ran, load } = await bench(library, major, {
      script: [{ calls: [pay(1)] }, { calls: [pay(2)] }],
    });
    const chat = client();
    await chat.sendMessage({ text: "Pay" });
    const approving = (part: any, id = part.approval.id) => ({
      messages: [
        {
          id: "r",
          role: "assistant",
          parts: [{ ...part, state: "approval-responded", approval: { id, approved: true } }],
        },
      ],
    });
    const [first] = partsOf(chat, "tool-pay");
    expect(await refusal(post(approving({ ...first, toolCallId: "other" })))).toMatchObject({ code: "invalid-resume" });
    const texts = await Promise.all([1, 2, 3].map(async () => (await post(approving(first))).text()));
    expect(texts.filter((text) => text.includes("invalid-resume"))).toHaveLength(2);
    const [, second] = partsOf(await load(), "tool-pay");
    for (const stale of [approving(first), approving(second, first.approval.id)])
      expect(await refusal(post(stale))).toMatchObject({ status: 409, code: "invalid-resume" });
    expect(ran).toEqual(["pay 1"]);
    expect(second.state).toBe("approval-requested");
  });

  test("one approval of two can be given with other arguments, and a tool can ask a question of its own", async () => {
    const { client, agrees } = await bench(library, major, {
      script: [{ calls: [pay(1), pay(2)] }, { text: "Done" }],
      tool: (_, n, run) => (n === 2 ? `by ${run.interrupt("How?")}` : undefined),
    });
    const chat = client();
    await chat.sendMessage({ text: "Pay" });
    await chat.sendMessage(undefined, { body: { answers: { [approvals(chat)[0]]: { args: { n: 5 } } } } });
    await agrees(chat, ["user: Pay", 'assistant: pay(5) "pay gave 5" | pay(2) approval-requested']);
    await chat.addToolApprovalResponse({ id: approvals(chat)[1], approved: true });
    const asking = ["user: Pay", 'assistant: pay(5) "pay gave 5" | pay(2) input-available | asks("How?")'];
    await shows(chat, asking);
    await agrees(chat, asking);
    await chat.sendMessage(undefined, { body: { answers: { [partsOf(chat, "data-question")[0].id]: "card" } } });
    await agrees(chat, ["user: Pay", 'assistant: pay(5) "pay gave 5" | pay(2) "by card" | Done']);
  });

  test("messages with no tokens, tokens under another id, and parallel tasks each show once", async () => {
    const [leftAsked, rightAsked] = [gate(), gate()];
    const textOf = ({ text, content }: any) => text ?? content[0].text;
    const { client, agrees } = await bench(library, major, {
      graph: "work",
      script: [({ messages }) => ({ text: `From the ${messages[0]!.text}` })],
      work: {
        first: ({ s }) => ({
          messages: overwrite([
            { role: "assistant", content: "Summary" },
            s.messages.at(-1),
            { role: "assistant", content: "Plain" },
          ]),
        }),
        async left({ ask }) {
          const reply = await ask("left");
          leftAsked.open();
          await rightAsked;
          return says(textOf(reply));
        },
        right: async ({ ask }) => ({ messages: await leftAsked.then(() => ask("right")).finally(rightAsked.open) }),
      },
    });
    const chat = client();
    await chat.sendMessage({ text: "Hi" });
    const reply = "assistant: Plain | From the left | From the right";
    expect(linesOf(chat.messages)).toEqual(["user: Hi", reply]);
    chat.messages = [
      { id: "first-reply", role: "assistant", parts: [{ type: "text", text: "Summary" }] },
      ...chat.messages,
    ];
    await agrees(chat, ["assistant: Summary", "user: Hi", reply]);
  });

  describe.each(major === 7 ? [false, true] : [false])("when the page says that it has version 7: %s", (canReset) => {
    const headers = canReset ? { "graphc-ai-version": "7" } : {};
    const unsaved = (text: string) => (canReset ? "" : `${text} | `);

    test("tokens that never become a message are marked, or taken back", async () => {
      const { client, load } = await bench(library, major, {
        graph: "work",
        script: [{ text: "A plan", calls: [look(1)] }, { text: "The answer" }],
        work: { first: ({ ask }) => ask().then(() => ({})), left: async ({ ask }) => ({ messages: await ask() }) },
      });
      const chat = client({ headers });
      await chat.sendMessage({ text: "Hi" });
      expect(linesOf(chat.messages)[1]).toBe(
        `assistant: ${unsaved("unsaved(A plan) | look() This call was not made")}The answer`,
      );
      expect(linesOf((await load()).messages)[1]).toBe("assistant: The answer");
    });

    test("so are those of an attempt that fails and is retried", async () => {
      const { client } = await bench(library, major, {
        provider: "openai",
        script: [{ text: "Half of it", trouble: "cut" }, { text: "Whole", calls: [look(1)] }, { text: "Done" }],
      });
      const chat = client({ headers });
      await chat.sendMessage({ text: "Hi" });
      expect(linesOf(chat.messages)[1]!.replace(/\(Half.*?\)/, "(Half)")).toBe(
        `assistant: ${unsaved("unsaved(Half)")}Whole | look(1) "look gave 1" | Done`,
      );
      expect(partsOf(chat, "step-start")).toHaveLength(2);
    });
  });

  test("after a takeover, a resumed stream has nothing of what was cut short", async () => {
    const database = path.join(temporaryFolder(), "threads.db");
    const held = gate<undefined>();
    const first = await bench(library, major, {
      graph: "nested",
      provider: "openai",
      script: [
        { calls: [look(1)] },
        { text: "Half of it", trouble: "hang" },
        { text: "Whole", calls: [look(2)] },
        { text: "Done" },
      ],
      tool: (_, n) => (n === 2 ? held : undefined),
      server: { database },
    });
    const cut = first.client();
    const sent = cut.sendMessage({ text: "Hi" });
    await eventually(() => expect(linesOf(cut.messages)[1]).toContain("Half"));
    await first.server.close();
    await sent;
    expect(cut.error.message).toBe("stopping");

    const second = await first.start();
    await eventually(() => expect(first.requests).toHaveLength(3));
    const chat = second.client({ messages: cut.messages });
    const resumed = chat.resumeStream();
    await shows(chat, ["user: Hi", 'assistant: look(1) "look gave 1" | Whole | look(2) input-available']);
    held.open(undefined);
    await resumed;
    await second.agrees(chat, ["user: Hi", 'assistant: look(1) "look gave 1" | Whole | look(2) "look gave 2" | Done']);
  });

  test("a page that watches a takeover from another server sees what was cut short marked", async () => {
    const first = await bench(library, major, {
      provider: "openai",
      script: [{ text: "Half of it", trouble: "hang" }, { text: "Whole" }],
      server: { database: path.join(temporaryFolder(), "threads.db") },
    });
    await first.post({ messages: [said("Hi")] });
    await eventually(() => expect(first.requests).toHaveLength(1));
    const { chat, resume } = await (await first.start()).reopen();
    const resumed = resume();
    await eventually(() => expect(linesOf(chat.messages)[1]).toContain("Half"));
    await first.server.close();
    await resumed;
    expect(linesOf(chat.messages)).toEqual([
      "user: Hi",
      expect.stringMatching(/^assistant: unsaved\(Half.*\) \| Whole$/),
    ]);
  });

  test("a failure gives its code alone, and continue goes on from it", async () => {
    let tries = 0;
    const { client, load, agrees, lines } = await bench(library, major, {
      graph: "work",
      work: { first: () => says("Begun"), left: () => (tries++ ? says("Ended") : Promise.reject(new Error("SECRET"))) },
    });
    const chat = client();
    await chat.sendMessage({ text: "Hi" });
    expect(chat.error.message).toBe("node-failed");
    expect(await load()).toMatchObject({ status: "failed", error: "node-failed" });
    expect(JSON.stringify([chat.messages, await load()])).not.toContain("SECRET");
    await eventually(() => expect(JSON.stringify(lines)).toContain("SECRET"));
    await chat.sendMessage(undefined, { body: { continue: true } });
    await agrees(chat, ["user: Hi", "assistant: Begun | Ended"]);
  });

  test("a question, a breakpoint and what a node emits are data parts, and input reaches the graph", async () => {
    const { client, agrees, load } = await bench(library, major, {
      graph: "work",
      options: { pauseBefore: ["left"] },
      work: {
        first: ({ run, s }) => says(`${s.tone} ${run.interrupt({ pick: 1n })}`),
        left({ run }) {
          run.emit(new Map([["done", 1]]));
          for (const data of [1, 2]) run.emit({ type: "data-progress", id: "p", data });
          run.emit({ type: "data-toast", data: "Hello", transient: true });
        },
      },
    });
    const given: string[] = [];
    const chat = client({ onData: ({ type }: any) => given.push(type) });
    await chat.sendMessage({ text: "Hi" }, { body: { input: { tone: "warm" } } });
    await agrees(chat, ["user: Hi", 'assistant: asks({"pick":"1"})']);
    expect(partsOf(chat, "data-question")).toEqual(partsOf(await load(), "data-question"));
    await chat.sendMessage(undefined, { body: { answers: { [partsOf(chat, "data-question")[0].id]: "red" } } });
    await agrees(chat, ["user: Hi", 'assistant: warm red | data-breakpoint({"next":["left","right"],"isOpen":true})']);
    await chat.sendMessage(undefined, { body: { continue: true } });
    expect(linesOf(chat.messages)[1]).toBe('assistant: warm red | data-custom({"done":1}) | data-progress(2)');
    expect(given).toContain("data-toast");
  });

  test("a page that opens while messages are queued gets each reply in its place", async () => {
    const held = gate();
    const { post, reopen, agrees } = await bench(library, major, {
      graph: "work",
      script: [({ messages }) => ({ text: `Heard ${messages.at(-1)!.text}` })],
      work: { first: async ({ ask }) => ({ messages: await ask().finally(() => held) }) },
    });
    for (const text of ["a", "b"]) await (await post({ messages: [said(text, text)] })).body!.cancel();
    const { chat, resume } = await reopen();
    const resumed = resume();
    await shows(chat, ["user: a", "assistant: Heard a", "user: b"]);
    held.open();
    await resumed;
    await agrees(chat, ["user: a", "assistant: Heard a", "user: b", "assistant: Heard b"]);
  });

  test("a file reaches the model, and is in the loaded chat", async () => {
    const { client, agrees, requests } = await bench(library, major, { script: [{ text: "A dot" }] });
    const url = "data:image/png;base64,iVBORw0KGgo=";
    const chat = client();
    await chat.sendMessage({ text: "What?", files: [{ type: "file", mediaType: "image/png", url }] });
    await agrees(chat, [`user: file(${url}) | What?`, "assistant: A dot"]);
    expect(requests[0]!.body.messages[0].content[0].source).toEqual({
      type: "base64",
      media_type: "image/png",
      data: "iVBORw0KGgo=",
    });
  });
});

test.each([6, 7])("the SDK's needsApproval asks the client of ai %i", async (major) => {
  const { client, agrees } = await bench("ai", major, {
    graph: "asking",
    script: [{ calls: [pay(1), pay(9)] }, { text: "Done" }],
  });
  const chat = client();
  await chat.sendMessage({ text: "Pay" });
  await agrees(chat, ["user: Pay", 'assistant: pay(1) {"paid":1} | pay(9) approval-requested']);
  await chat.addToolApprovalResponse({ id: partsOf(chat, "tool-pay")[1].approval.id, approved: true });
  const lines = ["user: Pay", 'assistant: pay(1) {"paid":1} | pay(9) {"paid":9} | Done'];
  await shows(chat, lines);
  await agrees(chat, lines);
});

const PROVIDERS = (["langchain", "ai"] as const).flatMap((library) =>
  Object.keys(MODELS[library]).map((name) => [library, name] as const),
);

test.each(PROVIDERS)(
  "the client of %s for %s streams reasoning and the fragments of calls",
  async (library, provider) => {
    const { post, load } = await bench(library, 6, {
      provider,
      script: [{ thought: "Let me see", text: "One moment", calls: [look(1), look(2)] }, { text: "Done" }],
    });
    const chunks = await chunksOf(post({ messages: [said("Hi")] }));
    const joined = (type: string, key: string) => chunks.flatMap((chunk) => (chunk.type === type ? chunk[key] : []));
    const thought = provider === "anthropic" || provider === "responses" ? "Let me see" : "";
    expect(joined("reasoning-delta", "delta").join("")).toBe(thought);
    expect(joined("text-delta", "delta")).toEqual(["One ", "moment", "Done"]);
    expect(joined("tool-input-delta", "inputTextDelta").join("")).toBe('{"n":1}{"n":2}');
    expect(joined("tool-input-start", "toolCallId")).toEqual(joined("tool-output-available", "toolCallId"));
    expect(linesOf((await load()).messages)[1]).toBe(
      `assistant: ${thought && `thinks(${thought}) | `}One moment | look(1) "look gave 1" | look(2) "look gave 2" | Done`,
    );
  },
);
