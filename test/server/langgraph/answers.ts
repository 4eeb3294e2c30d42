// Pauses and their answers, on either kind of messages field.
import { describe, expect, test } from "vitest";
import { mockModel } from "../../ai/mock.js";
import { serve } from "../support.js";
import { graphs, model, say } from "./graphs.js";
import { HOOKS, mount, type Hook } from "./hooks.js";
import { clientOf, collect, texts } from "./requests.js";

const [APPROVE, REJECT] = [{ type: "approve" }, { type: "reject", message: "Too much" }];

describe("answers", async () => {
  const context = ({ thread }: any) => ({ model, ai: (models[thread] ??= mockModel("6", ...STEPS)) });
  const models: Record<string, unknown> = {};
  const STEPS: any[] = [{ text: "One moment", calls: [["pay", { n: 7 }, "c1"]] }, { text: "All paid" }];
  const { url } = await serve({ graphs, context });
  const client = clientOf(url);

  async function pause(graph: string, input: object) {
    const { thread_id: thread } = await client.threads.create();
    const { __interrupt__: interrupts } = await client.runs.wait(thread, graph, { input });
    const resume = (answer: unknown) => client.runs.wait(thread, graph, { input: {}, command: { resume: answer } });
    const refusal = (answer: unknown) =>
      resume(answer).catch(({ status, text }: any) => [status, JSON.parse(text).field]);
    const results = async (answer: unknown) =>
      (await resume(answer)).messages.filter(({ type }: any) => type === "tool").map(({ content }: any) => content);
    return { thread, interrupts, resume, refusal, results };
  }

  test("an approval is shown in LangChain's form, in both spellings, with graphc's own keys", async () => {
    const { thread, interrupts } = await pause("payer", say("pay"));
    const call = { tool: "pay", args: { n: 1 }, toolCallId: "call-1-0" };
    const requests = [{ name: "pay", ...call, interruptId: interrupts[0].id }];
    const decisions = ["approve", "edit", "reject"];
    expect(interrupts.map(({ value }: any) => value)).toEqual([
      {
        ...call,
        actionRequests: requests,
        action_requests: requests,
        reviewConfigs: [{ actionName: "pay", allowedDecisions: decisions }],
        review_configs: [{ action_name: "pay", allowed_decisions: decisions }],
      },
    ]);
    expect((await client.threads.getState(thread)).tasks[0].interrupts).toEqual(interrupts);
  });

  test.for([
    [true, /^paid 1$/],
    [{ args: { n: 5 } }, /paid 5/],
    [{ reason: "Too much" }, /Too much/],
    [{ decisions: [APPROVE] }, /^paid 1$/],
    [{ decisions: [REJECT] }, /Too much/],
    [{ decisions: [{ type: "reject" }] }, /^(?!.*paid)/s],
    [{ decisions: [{ type: "edit", editedAction: { name: "pay", args: { n: 5 } } }] }, /paid 5/],
    [{ decisions: [{ type: "edit", edited_action: { name: "pay", args: { n: 5 } } }] }, /paid 5/],
  ] as const)("the answer %j", async ([answer, result]) => {
    expect(await (await pause("payer", say("pay"))).results(answer)).toEqual([expect.stringMatching(result)]);
  });

  test("decisions go to several calls in order, and any that could reach the wrong call are refused", async () => {
    const { interrupts, refusal, results } = await pause("payer", say("pay add pay"));
    expect(
      interrupts.map(({ value }: any) => [value.tool, value.actionRequests.map(({ args }: any) => args.n)]),
    ).toEqual([[undefined, [1, 3]]]);
    const [{ id, value }] = interrupts;
    const edit = (name: string, n: unknown) => ({ name, args: { n } });
    const first = (decision: object) => ({ decisions: [decision, APPROVE] });
    const wrong = [
      [true, "command.resume"],
      [{ [id]: true }, `command.resume.${id}`],
      [{ decisions: [APPROVE] }, "command.resume.decisions"],
      [{ decisions: [APPROVE, APPROVE, APPROVE] }, "command.resume.decisions"],
      [first({ type: "accept" }), "command.resume.decisions[0].type"],
      [first({ type: "approve", editedAction: edit("pay", 0) }), "command.resume.decisions[0].editedAction"],
      [first({ type: "edit", editedAction: edit("add", 1) }), "command.resume.decisions[0].editedAction.name"],
      [
        first({ type: "edit", editedAction: edit("pay", 1), edited_action: edit("pay", 2) }),
        "command.resume.decisions[0].edited_action",
      ],
      [{ [value.actionRequests[0].interruptId]: false, [id]: first(APPROVE) }, `command.resume.${id}`],
    ];
    for (const [answer, field] of wrong) expect(await refusal(answer)).toEqual([400, field]);
    expect(await results(first(REJECT))).toEqual([expect.stringContaining("Too much"), "sum 3", "paid 3"]);
  });

  test("once one of several calls is answered by its own id, decisions for the whole set are stale", async () => {
    const {
      interrupts: [{ id, value }],
      resume,
      refusal,
      results,
    } = await pause("payer", say("pay pay"));
    const [one, other] = value.actionRequests.map(({ interruptId }: any) => interruptId);
    expect((await resume({ [one]: true })).__interrupt__).toMatchObject([{ id: other, value: { args: { n: 2 } } }]);
    for (const stale of [{ [id]: { decisions: [APPROVE] } }, { [one]: true }])
      expect((await refusal(stale))[0]).toBe(409);
    expect((await refusal({ decisions: [APPROVE, APPROVE] }))[0]).toBe(400);
    expect(await results({ [other]: { decisions: [REJECT] } })).toEqual([
      "paid 1",
      expect.stringContaining("Too much"),
    ]);
  });

  test("several questions are answered by id, each in its own type, and an object may be a bare answer", async () => {
    const {
      interrupts: [, sure],
      resume,
      refusal,
    } = await pause("form", { count: 1 });
    expect(await refusal(true)).toEqual([409, "command.resume"]);
    expect((await refusal({ [sure.id]: "no" }))[1]).toBe("answer");
    expect((await resume({ [sure.id]: false })).__interrupt__).toMatchObject([{ value: "name?" }]);
    expect((await refusal({ [sure.id]: false }))[0]).toBe(409);
    expect(await resume({ name: "Ada" })).toEqual({ count: 1, answers: [{ name: "Ada" }, false], big: "1" });
  });

  test("Agent Chat UI's stand-ins for open calls do not tell the model that a tool has run", async () => {
    const { thread } = await pause("payer", say("pay"));
    const standIn = {
      type: "tool",
      tool_call_id: "call-1-0",
      id: "do-not-render-1",
      name: "pay",
      content: "Successfully handled tool call.",
    };
    const input = { messages: [standIn, { id: "next", type: "human", content: [{ type: "text", text: "stop" }] }] };
    const options = {
      input,
      streamMode: ["values", "messages-tuple", "custom"],
      streamSubgraphs: true,
      streamResumable: true,
    };
    await collect(client.runs.stream(thread, "payer", options));
    const [found] = await client.threads.search({ metadata: { graph_id: "payer" }, limit: 100 });
    expect(found.values.messages.map(({ type }: any) => type)).toEqual(["human", "ai", "tool", "human", "ai"]);
    expect(texts(found.values).join()).not.toMatch(/Successfully|paid/);
  });

  test.for(Object.keys(HOOKS) as Hook[])("%s chats with a graph on the AI SDK, and approves its call", async (hook) => {
    const page = await mount(hook, { apiUrl: url, assistantId: "vercel" });
    void page.stream.submit(say("Pay it"));
    await page.settled(() => expect(page.stream.interrupt?.value.actionRequests).toMatchObject([{ args: { n: 7 } }]));
    void page.answer({ decisions: [{ type: "edit", editedAction: { name: "pay", args: { n: 8 } } }] });
    await page.endsWith("All paid");
    const { values } = await client.threads.getState(page.threadId);
    expect(page.stream.messages.map(({ id }: any) => id)).toEqual(values.messages.map(({ id }: any) => id));
    expect(page.texts()).toEqual(["Pay it", "One moment", expect.stringContaining('{"paid":8}'), "All paid"]);
    expect(page.stream.messages[1].tool_calls).toMatchObject([{ id: "c1", name: "pay", args: { n: 8 } }]);
  });

  test("a message of the AI SDK keeps its id from its first token", async () => {
    const events: any[] = await collect(
      client.runs.stream(null, "vercel", { input: say("hi"), streamMode: ["messages-tuple", "values"] }),
    );
    const chunks = events.filter(({ event }) => event === "messages").map(({ data }) => data[0]);
    const saved = events.findLast(({ data }) => data.messages).data.messages[1];
    expect(chunks.map(({ id, content }) => [id, content])).toEqual(
      ["One ", "moment", ""].map((text) => [saved.id, text]),
    );
  });
});
