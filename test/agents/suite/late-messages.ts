// A customer writes again while an approval waits.
import { describe, expect, test } from "vitest";
import { calling, type Bench } from "./bench.js";
import { APIS } from "./driver.js";

const REFUND = calling(["refund", { cents: 500 }]);
const DONE = { text: "Done." };

/** The manual's recipe. */
async function write(graph: any, text: string) {
  try {
    await graph.invoke({ messages: text });
  } catch (error) {
    if ((error as { code?: string }).code !== "thread-paused") throw error;
    await graph.updateState({ messages: text }, { forward: true });
  }
}

export function lateMessageTests({ chat, graphc, ran }: Bench): void {
  describe.each(["approving", "approvingInside", "approvingDeeper"] as const)("%s", (name) => {
    test.each(APIS)("%s: the question stands, and the model hears it after the result", async (api) => {
      const script = [calling(["weather", { city: "Oslo" }]), REFUND, DONE, { text: "Bye." }];
      const { graph, send, sent, stored } = await chat({ graph: name, api }, ...script);
      const { __interrupt__: asked } = await send("hi");
      await write(graph, "hello?");
      expect((await send(null)).__interrupt__).toEqual(asked);
      await write(graph, "to my card");
      expect([(await graph.getState()).interrupts, (await stored()).at(-1)]).toEqual([asked, "user: to my card"]);

      await send(graphc.resumeEach({ [asked[0].id]: { args: { cents: 400 } } }));
      const heard = [
        "user: hi",
        'assistant: weather({"city":"Oslo"})',
        "tool: sun in Oslo",
        'assistant: refund({"cents":400})',
        "tool: paid 400",
        "user: hello?",
        "user: to my card",
      ];
      expect([sent(), ran]).toEqual([heard, ["Oslo", "400 USD"]]);
      await write(graph, "thanks");
      expect(await stored()).toEqual([...heard, "assistant: Done.", "user: thanks", "assistant: Bye."]);
    });

    test("it waits while one of two calls is answered", async () => {
      const { graph, send, answer, stored } = await chat(name, { calls: [...REFUND.calls!, ...REFUND.calls!] }, DONE);
      const [first] = (await send("hi")).__interrupt__;
      await write(graph, "one");
      await send(graphc.resumeEach({ [first.id]: true }));
      await write(graph, "two");
      await answer(true);
      expect((await stored()).slice(2)).toEqual([
        "tool: paid 500",
        "tool: paid 500",
        "user: one",
        "user: two",
        "assistant: Done.",
      ]);
    });

    test.each([
      ["no tool has", REFUND],
      ["a tool has", calling(["refund", { cents: 500 }], ["weather", { city: "Oslo" }])],
    ])("it is kept once when the run is discarded, and %s run", async (_, asking) => {
      const { graph, send, sent } = await chat(name, asking, DONE);
      await send("hi");
      await write(graph, "hello?");
      await send("never mind", { discard: true });
      expect(sent().filter((line) => line.startsWith("user"))).toEqual([
        "user: hi",
        "user: hello?",
        "user: never mind",
      ]);
      expect(sent().slice(-2)).toEqual(["user: hello?", "user: never mind"]);
    });
  });

  test("without forward, a subgraph's copy is left alone", async () => {
    const { graph, send, answer, sent, stored } = await chat("approvingInside", REFUND, DONE);
    await send("hi");
    await graph.updateState({ messages: "hello?" });
    await answer(true);
    expect([sent().includes("user: hello?"), (await stored())[1]]).toEqual([false, "user: hello?"]);
  });

  test("the subgraph still ends if the parent has dropped the message", async () => {
    const { graph, send, answer, stored } = await chat("approvingInside", REFUND, DONE);
    const { messages } = await send("hi");
    await write(graph, "hello?");
    const dropping = { messages: graphc.overwrite(messages) };
    await expect(graph.updateState(dropping, { forward: true })).rejects.toMatchObject({ code: "invalid-update" });
    await graph.updateState(dropping);
    await answer(true);
    expect([(await stored()).at(-1), ran]).toEqual(["assistant: Done.", ["500 USD"]]);
  });
}
