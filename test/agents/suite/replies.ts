import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../../support/project.js";
import { calling, linesOf, WAYS, type Bench } from "./bench.js";
import { APIS } from "./driver.js";

export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const OSLO = calling(["weather", { city: "Oslo" }]);

export function replyTests({ chat, driver, graphc, ran }: Bench): void {
  describe.each(WAYS)("$api, $how", (way) => {
    const agent = { graph: "agent", ...way } as const;

    test("a chat sends its prompt and its history, and stores only the history", async () => {
      const { send, sent, stored } = await chat(agent, { text: "Hello there." }, { text: "안녕히." });
      await send("hi");
      await send("잘 가");
      expect(sent()).toEqual(["system: Be brief.", "user: hi", "assistant: Hello there.", "user: 잘 가"]);
      expect(await stored()).toEqual([...sent().slice(1), "assistant: 안녕히."]);
    });

    test("a text that is cut off is stored, and no call of such a reply runs", async () => {
      const { send, stored } = await chat(agent, { ...OSLO, isCutOff: true }, { text: "It is", isCutOff: true });
      await send("hi");
      expect((await stored()).slice(2)).toEqual([expect.stringMatching(/^tool!: .*cut off/), "assistant: It is"]);
      expect(ran).toEqual([]);
    });

    test.each([{}, { thought: "Hm." }])("the turn after an empty reply is taken: %o", async (empty) => {
      const { send, stored } = await chat(agent, empty, { text: "Yes." });
      await send("hi");
      await send("well?");
      expect((await stored()).slice(-2)).toEqual(["user: well?", "assistant: Yes."]);
    });

    test("a 429 is tried again by the node alone, and a 400 is not", async () => {
      const { send, stored, requests } = await chat(agent, { status: 429 }, { text: "Now." }, { status: 400 });
      await send("hi");
      await expect(send("more")).rejects.toMatchObject({ code: "node-failed", node: "model" });
      expect([await stored(), requests.length]).toEqual([["user: hi", "assistant: Now.", "user: more"], 3]);
    });

    test("each call is metered, and none leaves past the budget", async () => {
      const used: unknown[] = [];
      const options = { onUsage: (event: unknown) => used.push(event), prices: { mock: { input: 1e6, output: 2e6 } } };
      const usage = { input: 10, output: 5 };
      const { send, graph, requests } = await chat({ ...agent, options }, () => ({ ...OSLO, usage }));
      await expect(send("hi", { budget: { tokens: 20 } })).rejects.toMatchObject({ code: "budget" });
      await expect(send(null, { budget: { calls: 2 } })).rejects.toMatchObject({ code: "budget" });
      expect(requests).toHaveLength(2);
      const each = { node: "model", model: "mock", inputTokens: 10, outputTokens: 5, usd: 20 };
      expect(used).toMatchObject([each, each]);
      expect((await graph.getState()).usage.run).toEqual({ calls: 2, inputTokens: 20, outputTokens: 10, usd: 40 });
    });

    test("an image and reasoning come back from SQLite as the provider takes them", async () => {
      const file = path.join(temporaryFolder(), "threads.db");
      const opened = async () => {
        const checkpointer = await graphc.sqliteCheckpointer(file);
        onTestFinished(() => checkpointer.close());
        return { checkpointer };
      };
      const asking = { ...calling(["book", { city: "Oslo" }]), thought: "Hm." };
      const { send, requests } = await chat(agent, asking, { text: "Booked." });
      await send({ messages: driver.withImage("Here?", PIXEL) }, await opened());
      await send(graphc.resume(true), await opened());
      const { body, messages } = requests[1]!;
      expect(JSON.stringify(body)).toContain(PIXEL);
      expect(messages.slice(0, -2)).toEqual(requests[0]!.messages);
      expect(linesOf(requests[1]!).slice(-2)).toEqual(['assistant: book({"city":"Oslo"})', "tool: told true"]);
      expect(messages.at(-2)!.thought).toBe(way.api === "chat" ? undefined : "Hm.");
    });
  });

  describe.each(APIS)("%s", (api) => {
    const agent = { graph: "agent", api, how: "stream" } as const;

    test("tokens have the id of the message that is stored", async () => {
      const { send, events } = await chat(agent, { ...OSLO, text: "Let me look." }, { text: "It is sunny." });
      const { messages } = await send("hi");
      const textOf = (message: unknown) =>
        events.flatMap(({ messageId, text }) => (messageId === driver.idOf(message) && text) || []);
      expect([textOf(messages[1]), textOf(messages[3])]).toEqual([
        ["Let ", "me ", "look."],
        ["It ", "is ", "sunny."],
      ]);
    });

    test("two replies with one id from the provider are both kept", async () => {
      const { send, stored } = await chat(agent, { id: "same", text: "One." }, { id: "same", text: "Two." });
      await send("a");
      await send("b");
      expect(await stored()).toEqual(["user: a", "assistant: One.", "user: b", "assistant: Two."]);
    });

    test.each([{ trouble: "cut" }, { isUnfinished: true }] as const)("half a reply is not stored: %o", async (how) => {
      const half = { text: "It is half", ...how };
      const { send, stored } = await chat(agent, half, half, { text: "Whole." });
      await expect(send("hi")).rejects.toMatchObject({ code: "node-failed", node: "model" });
      await send(null);
      expect(await stored()).toEqual(["user: hi", "assistant: Whole."]);
    });

    test("an abort reaches the server", async () => {
      const { graph, requests, stored } = await chat(agent, { text: "It is half", trouble: "hang" });
      const abort = new AbortController();
      const reading = async () => {
        for await (const { text } of graph.stream({ messages: "hi" }, { signal: abort.signal }))
          if (text) abort.abort();
      };
      await expect(reading()).rejects.toMatchObject({ code: "aborted" });
      await requests[0]!.closed;
      expect(await stored()).toEqual(["user: hi"]);
    }, 20_000);

    test("an abort reaches the server under invoke too", async () => {
      const abort = new AbortController();
      const { send, requests } = await chat({ graph: "agent", api }, () => {
        abort.abort();
        return { text: "It is half", trouble: "hang" };
      });
      await expect(send("hi", { signal: abort.signal })).rejects.toMatchObject({ code: "aborted" });
      await requests[0]!.closed;
    }, 20_000);
  });
}
