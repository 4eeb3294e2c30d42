import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Received, Reply } from "../../support/provider-server.js";
import { calling, linesOf, WAYS, type Bench } from "./bench.js";
import { APIS } from "./driver.js";
import { PIXEL } from "./replies.js";
import { LARGE, SMALL } from "./specs.js";

const HEADING = /^user: A summary of the earlier conversation.*\n/;
const isSummary = ({ tools }: Received) => tools.length === 0;
const said = (n: number) => `question ${n} about the order, with a few more words`;

/** By the default estimate, less the framing. */
function sizeOf(request: Received): number {
  const texts = request.messages.map(
    ({ text, calls = [] }) => text + calls.map(({ name, args }) => name + args).join(""),
  );
  return Buffer.byteLength(texts.join("")) / 3;
}

/** Numbers its summaries, and looks the weather up for every third question. */
function model(): (request: Received) => Reply {
  let summaries = 0;
  return (request) => {
    if (isSummary(request)) return { text: `gist ${++summaries}` };
    const n = Number(/^question (\d+)/.exec(request.messages.at(-1)!.text)?.[1]);
    return n % 3 === 0 ? calling(["weather", { city: "Oslo" }], ["weather", { city: "Rome" }]) : { text: "An answer." };
  };
}

function past(turns: number, text = said) {
  return Array.from({ length: turns }, (_, n) => [
    { role: "user", content: text(n) },
    { role: "assistant", content: "An answer." },
  ]).flat();
}

function silenced() {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

export function historyTests({ chat, driver, graphs, hooks, report }: Bench): void {
  test.each(APIS)("%s: what is sent fits, and is the prompt and the latest turns whole", async (api) => {
    const { send, stored, requests } = await chat({ graph: "trimming", api }, model());
    for (let n = 0; n < 16; n++) {
      await send(said(n));
      const [prompt, ...rest] = linesOf(requests.at(-1)!);
      expect([prompt, rest[0]]).toEqual(["system: Be brief.", expect.stringMatching(/^user: question/)]);
      expect(rest).toEqual((await stored()).slice(-1 - rest.length, -1));
    }
    expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(SMALL);
    expect(sizeOf(requests.at(-1)!)).toBeGreaterThan(SMALL / 2);
    expect(linesOf(requests.at(-1)!)).not.toContain(`user: ${said(0)}`);
  });

  test.each([
    ["summarizing", 200, 190],
    ["summarizingInside", 40, 0],
  ] as const)(
    "%s: over %i turns the prompt is bounded, and each summary serves many",
    async (graph, turns, unsaved) => {
      const { send, stored, requests, graph: thread, url } = await chat(graph, model());
      // Opening a long thread for each turn is most of the work, so the first turns hand their history on.
      const context = { model: driver.models.anthropic(url) };
      let messages: unknown[] = [];
      for (let n = 0; n < unsaved; n++)
        ({ messages } = await graphs[graph].invoke({ messages: [...messages, said(n)] }, { context }));
      await thread.updateState({ messages });
      const before = requests.length;
      for (let n = unsaved; n < turns; n++) await send(said(n));
      const summaries = requests.filter(isSummary);
      expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(SMALL);
      expect(summaries.length).toBeGreaterThan(turns / 20);
      expect(summaries.length).toBeLessThan(turns / 4);
      // Each question is in one summary's request, or still in the prompt.
      const read = [...summaries, requests.at(-1)!]
        .flatMap(linesOf)
        .join()
        .match(/(?<=question )\d+/g);
      expect(read!.map(Number)).toEqual([...Array(turns).keys()]);
      expect(linesOf(summaries.at(-1)!)[1]).toContain(`summary so far: gist ${summaries.length - 1}\n`);
      expect(linesOf(requests.at(-1)!)[1]!.replace(HEADING, "")).toBe(`gist ${summaries.length}`);

      const all = await stored();
      expect(all).toHaveLength(2 * turns + 3 * Math.ceil(turns / 3));
      expect(all.join()).not.toContain("gist");
      expect((await thread.getState()).usage.thread.calls).toBe(requests.length - before);
    },
  );

  describe.each(WAYS)("$api, $how", (way) => {
    test("a summary is saved, counts as a call, and gives no tokens", async () => {
      const { send, graph, events, requests, sent } = await chat({ graph: "summarizing", ...way }, model());
      await send({ messages: [...past(30), "next"] });
      expect((await graph.getState()).usage.run).toMatchObject({ calls: 2, inputTokens: 6, outputTokens: 8 });
      const tokens = events.flatMap(({ type, text }) => (type === "token" ? text : [])).join("");
      expect(tokens).toBe(way.how === "stream" ? "An answer." : "");
      const first = sent();
      await send("more");
      expect(requests.map(isSummary)).toEqual([true, false, false]);
      expect(sent()).toEqual([...first, "assistant: An answer.", "user: more"]);
      expect(JSON.stringify(requests[2]!.body).match(/gist 1/g)).toHaveLength(1);
    });
  });

  test.each(["summarizing", "summarizingInside"] as const)("%s: it outlasts a retry and a failure", async (graph) => {
    const script = [{ text: "gist" }, { status: 429 }, { status: 429 }, { text: "At last." }, { text: "More." }];
    const { send, requests, sent } = await chat(graph, ...script);
    await expect(send({ messages: [...past(30), "next"] })).rejects.toMatchObject({ code: "node-failed" });
    await send(null);
    await send("more");
    expect(requests.map(isSummary)).toEqual([true, false, false, false, false]);
    expect(sent()[1]!.replace(HEADING, "")).toBe("gist");
  });

  test("one that was made before an edit is not taken for the messages since", async () => {
    const { send, graph, sent } = await chat("summarizing", { text: "old" }, { status: 400 }, model());
    await expect(send({ messages: [...past(30), "next"] })).rejects.toMatchObject({ code: "node-failed" });
    await graph.updateState({ messages: [...past(10), "last"] });
    await send(null);
    expect(sent()[1]!.replace(HEADING, "")).toBe("gist 1");
  });

  test("the calls stay within the cost, though every summary is empty and every first try fails", async () => {
    let tries = 0;
    const { send, requests } = await chat("summarizing", (request) =>
      isSummary(request) ? {} : tries++ % 2 ? calling(["weather", { city: "Oslo" }]) : { status: 429 },
    );
    await expect(send({ messages: [...past(30), "next"] })).rejects.toMatchObject({ code: "limit" });
    expect(requests).toHaveLength(9);
    expect(report.graphs.find(({ name }) => name === "summarizing")!.cost!.calls).toBeGreaterThanOrEqual(9);
    expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(SMALL);
  });

  test("a long summary is cut to size, and a long turn does not wear the saved one down", async () => {
    const gist = "word ".repeat(500);
    const { send, requests, sent } = await chat("summarizing", (request) => ({
      text: isSummary(request) ? gist : "Yes.",
    }));
    await send({ messages: [...past(30), "next"] });
    const { length } = sent()[1]!;
    await send("long ".repeat(205));
    expect(sent()[1]!.length).toBeLessThan(length);
    await send("short");
    expect(linesOf(requests.findLast(isSummary)!)[1]).toContain(gist.slice(0, SMALL / 2));
    expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(SMALL);
  });

  test("a turn that is too large by itself is sent whole, with one warning", async () => {
    const warn = silenced();
    const { send, sent } = await chat("trimming", model());
    const long = "long ".repeat(SMALL).trim();
    await send({ messages: [...past(3), long] });
    await send(long);
    expect([sent(), warn.mock.calls.length]).toEqual([["system: Be brief.", `user: ${long}`], 1]);
  });

  test.each(APIS)("%s: what a prompt function puts around the history stays", async (api) => {
    const { send, sent, requests } = await chat({ graph: "prompting", api }, model());
    await send({ messages: [...past(30), "next"] });
    await send("more");
    expect(requests.map(isSummary)).toEqual([true, false, false]);
    expect(sent().slice(0, 5)).toEqual([
      "system: Be brief.",
      "user: An example",
      "assistant: Its answer",
      expect.stringMatching(HEADING),
      expect.stringMatching(/^user: question/),
    ]);
    expect(sent().slice(-2)).toEqual(["user: more", "user: Be kind."]);
    expect(sizeOf(requests[2]!)).toBeLessThanOrEqual(SMALL);
  });

  test("a message that it adds last does not take the place of the latest turn", async () => {
    silenced();
    const { send, sent } = await chat("prompting", model());
    const long = "long ".repeat(SMALL).trim();
    await send(long);
    expect(sent().slice(3)).toEqual([`user: ${long}`, "user: Be kind."]);
  });

  test("Hangul counts a token for each letter, and no character is cut in half", async () => {
    const text = (n: number) => `${n}번 주문을 취소해 주세요 ${"😀".repeat(9)}`;
    const { send, requests } = await chat("summarizing", (request) => ({
      text: isSummary(request) ? "😀".repeat(999) : "네.",
    }));
    await send({ messages: [...past(60, text), "다음"] });
    const texts = requests.map((request) => request.messages.map((message) => message.text).join(""));
    expect(Math.max(...texts.map((one) => one.match(/\p{Script=Hangul}/gu)!.length))).toBeLessThanOrEqual(SMALL);
    expect(Math.max(...requests.map(sizeOf))).toBeLessThanOrEqual(SMALL);
    expect(texts.join("")).not.toMatch(/\p{Surrogate}|\uFFFD/u);
  });

  test("an image counts the same whatever its bytes, and is left out of a summary's request", async () => {
    const large = Buffer.concat([Buffer.from(PIXEL, "base64"), Buffer.alloc(LARGE * 10)]).toString("base64");
    const { send, requests } = await chat("counting", model());
    for (const text of ["one", "two", "three"]) await send({ messages: driver.withImage(text, large) });
    const images = requests.map((request) => linesOf(request).join().split("[image]").length - 1);
    expect([images, requests.map(isSummary)]).toEqual([
      [1, 2, 0, 1],
      [false, false, true, false],
    ]);
  });

  test("the counting for a turn does not grow with the thread", async () => {
    const countsFor = async (turns: number) => {
      const { graph } = await chat("counting", model());
      let counts = 0;
      hooks.count = (text: string) => (counts++, text.length / 4);
      await graph.invoke({ messages: [...past(turns), "next"] });
      return counts;
    };
    expect(await countsFor(2000)).toBeLessThan(1.2 * (await countsFor(500)));
  });

  test("a count that is no number fails the node", async () => {
    const { url } = await chat("counting");
    hooks.count = async () => 1;
    const context = { model: driver.models.chat(url) };
    await expect(graphs.counting.invoke({ messages: "hi" }, { context })).rejects.toThrow(
      "countTokens must give a number",
    );
  });
}
