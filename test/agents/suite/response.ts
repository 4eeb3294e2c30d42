import { describe, expect, test } from "vitest";
import { calling, WAYS, type Bench } from "./bench.js";

const answer = (args: object): [string, object] => ["final_answer", args];
const OSLO = calling(answer({ city: "Oslo" }));
const REMINDER = expect.stringMatching(/^user: .*final_answer/);

export function responseTests({ chat, ran }: Bench): void {
  describe.each(WAYS)("$api, $how", (way) => {
    const answering = { graph: "answering", ...way } as const;

    test("the answer is checked and parsed, and the next turn is taken", async () => {
      const { send, requests } = await chat(
        answering,
        calling(answer({ city: "Oslo", days: "3" })),
        calling(answer({ city: "Rome" })),
      );
      expect((await send("hi")).response).toEqual({ city: "Oslo", days: 3 });
      expect((await send("and then?")).response).toEqual({ city: "Rome", days: 1 });
      expect(requests[0]!.tools.at(-1)).toMatchObject({
        name: "final_answer",
        parameters: { properties: { city: { type: "string" } } },
      });
    });

    test("the model hears what is wrong with one, and mends it", async () => {
      const { send, sent } = await chat(answering, calling(answer({ city: 7 })), OSLO);
      expect((await send("hi")).response.city).toBe("Oslo");
      expect(sent().at(-1)).toMatch(/^tool: .*Error: [^]*city/);
    });

    test.each([{ text: "Oslo, I think." }, {}])("the reply %o gets a reminder, which is not stored", async (reply) => {
      const { send, sent, stored } = await chat(answering, reply, OSLO, OSLO);
      expect((await send("hi")).response.city).toBe("Oslo");
      expect(sent().at(-1)).toEqual(REMINDER);
      await send("again");
      expect(await stored()).not.toContainEqual(REMINDER);
    });

    test("one beside another call is refused, and that call runs", async () => {
      const { send, sent } = await chat(
        answering,
        calling(answer({ city: "Rome" }), ["weather", { city: "Oslo" }]),
        OSLO,
      );
      expect([(await send("hi")).response.city, ran]).toEqual(["Oslo", ["Oslo"]]);
      expect(sent().slice(2)).toEqual([expect.stringContaining("no other tool beside it"), "tool: sun in Oslo"]);
    });

    test("one that is cut off is not taken", async () => {
      const cut = [
        { ...calling(answer({ city: "Ro" })), isCutOff: true },
        { text: '{"city":"Ro"}', isCutOff: true },
      ];
      const { send } = await chat(answering, ...cut, OSLO);
      expect((await send("hi")).response.city).toBe("Oslo");
    });

    test("one that is no object stands under a key", async () => {
      const { send, requests } = await chat(
        { graph: "listing", ...way },
        calling(answer({})),
        calling(answer({ value: ["a"] })),
      );
      expect((await send("hi")).response).toEqual(["a"]);
      expect(requests[0]!.tools.at(-1)!.parameters.properties.value).toMatchObject({ type: "array" });
    });
  });

  test.each([
    ["answering", '{"city":"Oslo"}', { city: "Oslo", days: 1 }],
    ["answering", '```json\n{"city":"Oslo"}\n```', { city: "Oslo", days: 1 }],
    ["listing", '["a"]', ["a"]],
    ["listing", '{"value":["a"]}', ["a"]],
  ] as const)("%s takes the text %j", async (graph, text, response) => {
    const { send } = await chat(graph, { text });
    expect((await send("hi")).response).toEqual(response);
  });

  test("JSON that does not fit, and two answers at once, are not taken", async () => {
    const { send } = await chat(
      "answering",
      { text: '{"town":"Rome"}' },
      calling(answer({ city: "a" }), answer({ city: "b" })),
      OSLO,
    );
    expect((await send("hi")).response.city).toBe("Oslo");
  });

  test("an agent that follows another's reply is not reminded before it has begun", async () => {
    const { send, sent } = await chat("answering", OSLO);
    await send({ messages: ["hi", { role: "assistant", content: "Over to you." }] });
    expect(sent()).toEqual(["user: hi", "assistant: Over to you."]);
  });

  describe.each(["answering", "answeringInside"] as const)("%s", (graph) => {
    test.each([
      ["its limit", { text: "Hm." }],
      ["a hand-off", calling(["finish", {}])],
    ])("a turn that ends by %s does not show the answer of the one before", async (_, reply) => {
      const { send } = await chat(graph, OSLO, () => reply);
      expect((await send("hi")).response.city).toBe("Oslo");
      expect((await send("and then?")).response).toBeUndefined();
    });
  });

  test("run.call gives the answer", async () => {
    const { send } = await chat("answeringCalled", calling(["weather", { city: "Oslo" }]), OSLO);
    expect((await send("hi")).notes).toEqual(["Oslo"]);
  });
}
