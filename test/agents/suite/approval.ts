import { describe, expect, test } from "vitest";
import { calling, WAYS, type Bench } from "./bench.js";

const refund = (cents: unknown): [string, object] => ["refund", { cents }];
const BOOK = calling(["book", { city: "Oslo" }]);
const DONE = { text: "Done." };
const question = (result: any) => result.__interrupt__[0];

export function approvalTests({ chat, driver, graphc, hooks, ran }: Bench): void {
  describe.each(WAYS)("$api, $how", (way) => {
    const approving = { graph: "approving", ...way } as const;

    test.each([
      [true, "tool: paid 500", ["500 USD"]],
      [false, "tool: A person did not approve this call.", []],
      [{ reason: "too much" }, "tool: A person did not approve this call: too much", []],
    ])("the answer %o", async (given, result, paid) => {
      const { send, answer, sent } = await chat(approving, calling(refund(500)), DONE);
      const { value, toolCallId } = question(await send("hi"));
      expect([value, ran]).toEqual([{ tool: "refund", args: { cents: 500 }, toolCallId }, []]);
      await answer(given);
      expect([sent().at(-1), ran]).toEqual([result, paid]);
    });

    test("changed arguments run, and are what the provider is shown", async () => {
      const asking = { ...calling(refund(500), refund(600), refund(7)), thought: "Hm." };
      const { send, sent, stored, requests } = await chat(approving, asking, DONE);
      const [a, b] = (await send("hi")).__interrupt__;
      await send(graphc.resumeEach({ [b.id]: { args: { cents: 6, currency: "EUR" } } }));
      await send(graphc.resumeEach({ [a.id]: { args: { cents: "5" } } }));
      expect(sent().slice(1)).toEqual([
        'assistant: refund({"cents":"5"}) refund({"cents":6,"currency":"EUR"}) refund({"cents":7})',
        "tool: paid 5",
        "tool: paid 6",
        "tool: paid 7",
      ]);
      expect(JSON.stringify(requests[1]!.body.messages ?? requests[1]!.body.input)).not.toMatch(/500|600/);
      expect([await stored(), ran]).toEqual([
        [...sent(), "assistant: Done."],
        ["7 USD", "6 EUR", "5 USD"],
      ]);
    });

    test("new input with discard keeps what has run, as it ran, and closes what has not", async () => {
      const { send, sent } = await chat(approving, calling(refund(500), refund(600), refund(700)), DONE);
      const [a, b, c] = (await send("hi")).__interrupt__;
      await send(graphc.resumeEach({ [a.id]: { args: { cents: 5 } }, [b.id]: { args: { cents: 6 } } }));
      await expect(send("stop")).rejects.toMatchObject({ code: "thread-paused" });
      await send("stop", { discard: true });
      expect(sent().slice(1)).toEqual([
        'assistant: refund({"cents":5}) refund({"cents":6}) refund({"cents":700})',
        "tool: paid 5",
        "tool: paid 6",
        expect.stringContaining("did not come to a result"),
        "user: stop",
      ]);
      await expect(send(graphc.resumeEach({ [c.id]: true }))).rejects.toMatchObject({ code: "invalid-resume" });
      expect(ran).toEqual(["5 USD", "6 USD"]);
    });
  });

  test("an answer of another form is refused, and the question stays", async () => {
    const { send, answer, graph } = await chat("approving", calling(refund(500)), DONE);
    const asked = question(await send("hi"));
    for (const bad of ["yes", 1, null, {}, [], { reason: 1 }, { approved: true }, { args: { cents: 1 }, reason: "no" }])
      await expect(answer(bad)).rejects.toMatchObject({ code: "invalid-resume" });
    expect([(await graph.getState()).interrupts, ran]).toEqual([[asked], []]);
    await answer(true);
    expect(ran).toEqual(["500 USD"]);
  });

  test.each([{ cents: -1 }, "all", null])("changed arguments are checked again: %o", async (args) => {
    const { send, answer, sent } = await chat("approving", calling(refund(500)), DONE);
    await send("hi");
    await answer({ args });
    expect(sent().slice(1)).toEqual(['assistant: refund({"cents":500})', expect.stringContaining("did not run")]);
    expect(ran).toEqual([]);
  });

  test("a test gets the arguments as the tool would, and nobody is asked about bad ones", async () => {
    const seen: unknown[] = [];
    hooks.needs = (args: { cents: number }, s: { ceiling: number }) =>
      seen.push([{ ...args }, s.ceiling]) && (args.cents = 0);
    const { send, stored } = await chat("approving", calling(refund("50"), refund("much")), DONE);
    await send({ messages: "hi", ceiling: 70 });
    expect([seen, ran]).toEqual([[[{ cents: 50, currency: "USD" }, 70]], ["50 USD"]]);
    expect((await stored())[3]).toMatch(/^tool!: [^]*cents/);
  });

  test("a test that throws fails the node, and its tool does not run", async () => {
    const { send, requests } = await chat("approving", calling(refund(500)), DONE);
    hooks.needs = () => JSON.parse("{");
    await expect(send("hi")).rejects.toThrow('the test of whether "refund" needs an approval threw');
    expect([ran, requests.length]).toEqual([[], 1]);
    hooks.needs = async () => true;
    expect(question(await send(null)).value.tool).toBe("refund");
  });

  test("a refusal holds, though the test would no longer ask", async () => {
    const { send, answer, graph } = await chat("approving", calling(refund(500)), DONE);
    const asked = question(await send("hi"));
    await graph.updateState({ ceiling: 1000 });
    expect(question(await send(null))).toEqual(asked);
    await answer(false);
    expect(ran).toEqual([]);
  });

  test("calls pause one by one, and the others run once", async () => {
    const asking = calling(refund(500), ["weather", { city: "Oslo" }], refund(600), refund(5));
    const { send, answer, sent } = await chat("approving", asking, DONE);
    const [a, b] = (await send("hi")).__interrupt__;
    expect(ran.toSorted()).toEqual(["5 USD", "Oslo"]);
    await expect(answer(true)).rejects.toMatchObject({ code: "invalid-resume" });
    expect((await send(graphc.resumeEach({ [b.id]: true }))).__interrupt__).toEqual([a]);
    await answer(false);
    expect(sent().slice(2)).toEqual([
      expect.stringContaining("not approve"),
      "tool: sun in Oslo",
      "tool: paid 600",
      "tool: paid 5",
    ]);
    expect(ran.slice(2)).toEqual(["600 USD"]);
  });

  test("an approval is for one call, and the same call in the next step asks again", async () => {
    const { send, answer } = await chat("approving", () => calling(refund(500)));
    const first = question(await send("hi"));
    expect(question(await answer(true)).id).not.toBe(first.id);
    expect(ran).toEqual(["500 USD"]);
  });

  test("an approval outlasts an abort of its tool", async () => {
    const { send, sent } = await chat("approving", calling(refund(500)), DONE);
    await send("hi");
    const [abort, log] = [new AbortController(), hooks.ran];
    hooks.ran = () => new Promise(() => abort.abort());
    await expect(send(graphc.resume({ args: { cents: 5 } }), { signal: abort.signal })).rejects.toMatchObject({
      code: "aborted",
    });
    hooks.ran = log;
    await send(null);
    expect([sent().at(-1), ran]).toEqual(["tool: paid 5", ["5 USD"]]);
  });

  test("a tool's own question comes after the approval, and has its own answer", async () => {
    const { send, answer, sent } = await chat("approving", BOOK, DONE);
    hooks.needs = () => true;
    expect(question(await send("hi")).value.tool).toBe("book");
    hooks.needs = () => false;
    expect(question(await answer({ args: { city: "Rome" } })).value).toBe("Book Rome?");
    await answer("by train");
    expect(sent().slice(1)).toEqual(['assistant: book({"city":"Rome"})', 'tool: told "by train"']);
  });

  test("a tool's own answer does not pass for an approval that is needed only now", async () => {
    const { send, answer, sent } = await chat("approving", BOOK, DONE);
    const own = question(await send("hi"));
    hooks.needs = () => true;
    const asked = question(await answer(true));
    expect([own.value, asked.value.tool, asked.id === own.id]).toEqual(["Book Oslo?", "book", false]);
    await answer(false);
    expect(sent().at(-1)).toContain("not approve");
  });

  test.each([
    ["refund", { cents: 900 }, { args: { cents: 900 } }],
    ["refund", { cents: 9 }, { args: { cents: 9 } }],
    ["book", { city: "Oslo" }, "Book Oslo?"],
  ])("a call that is edited to %s(%o) in its pause does not get the old answer", async (name, args, value) => {
    const { send, answer, graph } = await chat("approving", calling(refund(500)), DONE);
    const paused = await send("hi");
    const { id, toolCallId } = question(paused);
    await graph.updateState({
      messages: driver.reply(driver.idOf(paused.messages[1]), [{ id: toolCallId, name, args }]),
    });
    const asked = question(await answer(true));
    expect(asked).toMatchObject({ value });
    expect([asked.id === id, ran]).toEqual([false, []]);
  });

  test("nor does one that a replay has made with other arguments under the same id", async () => {
    const { send, answer } = await chat("replaying");
    const asking = (cents: number) => () => driver.reply("m", [{ id: "c", name: "refund", args: { cents } }]);
    hooks.calling = asking(5);
    await send("hi");
    hooks.calling = asking(5000);
    expect([question(await answer(true)).value.args, ran]).toEqual([{ cents: 5000 }, []]);
    await answer(true);
    expect(ran).toEqual(["5000 USD"]);
  });
}
