import { describe, expect, onTestFinished, test } from "vitest";
import { calling, WAYS, type Bench } from "./bench.js";
import { APIS } from "./driver.js";

const failed = (text: string) => expect.stringMatching(new RegExp(`^tool!: [^]*${text}`));
const BOTH = calling(["weather", { city: "서울" }], ["weather", { city: "Oslo" }]);

export function toolTests({ chat, driver, hooks, lines, ran }: Bench): void {
  describe.each(WAYS)("$api, $how", (way) => {
    const agent = { graph: "agent", ...way } as const;

    test("calls run side by side, and are answered in order", async () => {
      const { send, sent, stored, requests } = await chat(agent, { ...BOTH, text: "Looking." }, { text: "Sun." });
      let release = () => {};
      hooks.ran = (city: string) => (city === "Oslo" ? release() : new Promise<void>((resolve) => (release = resolve)));
      await send("hi");
      expect(sent().slice(2)).toEqual([
        'assistant: Looking. weather({"city":"서울"}) weather({"city":"Oslo"})',
        "tool: sun in 서울",
        "tool: sun in Oslo",
      ]);
      expect(await stored()).toEqual([...sent().slice(1), "assistant: Sun."]);
      expect(requests[0]!.tools.map(({ name }) => name)).toEqual(["weather", "note", "finish", "book"]);
    }, 20_000);

    test("the model hears of an unknown tool, a made-up name, bad arguments and a throw", async () => {
      const asking = calling(
        ["rain", {}],
        ["multi_tool_use.parallel", {}],
        ["weather", { city: 1 }],
        ["weather", { city: "Atlantis" }],
      );
      const { send, stored, sent } = await chat(agent, asking, { text: "Sorry." }, { text: "Bye." });
      hooks.ran = (city: string) => Promise.reject(new Error(`${city} has sunk`));
      await send("hi");
      await send("thanks");
      expect((await stored()).slice(2, 7)).toEqual([
        failed('no tool "rain".*weather, note'),
        failed('no tool "multi_tool_use.parallel"'),
        failed("city"),
        failed("Atlantis has sunk"),
        "assistant: Sorry.",
      ]);
      expect(sent()[2]).toContain("multi_tool_use_parallel({})");
    });

    // Anthropic parses the arguments itself, unless it streams.
    const broken = way.api === "anthropic" && way.how === "invoke" ? [] : ["Oslo!", '{"city":"New Y'];
    test.each(broken)("arguments that are no JSON are answered beside sound ones: %s", async (args) => {
      const { send, stored } = await chat(agent, { calls: [BOTH.calls![1]!, ["weather", args]] }, { text: "Sorry." });
      await send("hi");
      expect((await stored()).slice(2)).toEqual(["tool: sun in Oslo", failed("JSON"), "assistant: Sorry."]);
      expect(ran).toEqual(["Oslo"]);
    });

    test("a call that pauses goes on from its checkpoint", async () => {
      const { send, answer, sent } = await chat(agent, calling(["book", { city: "Oslo" }]), { text: "Done." });
      expect((await send("hi")).__interrupt__).toMatchObject([{ value: "Book Oslo?", toolCallId: "call_1_0" }]);
      await answer("yes");
      expect(sent().at(-1)).toBe('tool: told "yes"');
    });
  });

  describe.each(APIS)("%s", (api) => {
    test("the server refuses a call with no result, and the turn after an abort has none", async () => {
      const { send, stored, url } = await chat({ graph: "agent", api }, BOTH, { text: "Fine." });
      const abort = new AbortController();
      hooks.ran = (city: string) => city === "Oslo" && new Promise(() => setTimeout(() => abort.abort(), 50));
      await expect(send("hi", { signal: abort.signal })).rejects.toMatchObject({ code: "aborted" });
      await send("again");
      expect((await stored()).slice(2)).toEqual([
        "tool: sun in 서울",
        failed("may or may not"),
        "user: again",
        "assistant: Fine.",
      ]);
      const [route, body] = UNANSWERED[api];
      const refusal = await fetch(url + route, { method: "POST", body: JSON.stringify(body) });
      expect(await refusal.text()).toContain("a tool call has no result");
    });

    test("nor has the turn after a failure", async () => {
      const asking = calling(["refund", { cents: 1 }], ["weather", { city: "Oslo" }]);
      const { send, stored } = await chat({ graph: "approving", api }, asking, { text: "Fine." });
      hooks.needs = () => Promise.reject(new Error("no"));
      await expect(send("hi")).rejects.toMatchObject({ code: "node-failed", node: "tools" });
      await send("again");
      expect(await stored()).toEqual(expect.arrayContaining([failed("may or may not"), "assistant: Fine."]));
    });
  });

  test("state tools see one state, and their writes are applied in order", async () => {
    const asking = calling(["note", { city: "a" }], ["note", { city: "b" }]);
    const { send } = await chat("agent", asking, calling(["note", { city: "c" }], ["finish", {}]));
    const { messages, notes } = await send("hi");
    const results = lines(messages).filter((line) => line.startsWith("tool"));
    expect(results).toEqual(["tool: had 0", "tool: had 0", "tool: had 2", "tool: finished"]);
    expect(notes).toEqual(["a", "b", "c"]);
  });

  test("a hand-off takes the place of the edge", async () => {
    const { send } = await chat("handing");
    const calls = [
      { id: "a", name: "transfer", args: {} },
      { id: "b", name: "note", args: { city: "Oslo" } },
    ];
    const { messages, notes } = await send({ messages: driver.reply("m", calls) });
    expect([lines(messages).slice(1), notes]).toEqual([
      ["tool: moved", "tool: had 0"],
      ["Oslo", "billing"],
    ]);
  });

  test("the agent fails at its limit, with every call answered", async () => {
    const { send, stored, requests } = await chat("agent", () => BOTH);
    await expect(send("hi")).rejects.toMatchObject({ code: "limit" });
    expect([requests.length, (await stored()).at(-1)]).toEqual([3, "tool: sun in Oslo"]);
  });

  test("the tools of an MCP server run, fail and wait for approval as any other", async () => {
    const { tools, close } = await driver.mcp();
    onTestFinished(close);
    const asking = calling(
      ...["2024-02-29", "soon", "1999-12-31"].map((date): [string, object] => ["weekday", { date }]),
    );
    for (const api of APIS) {
      const { send, answer, stored, sent } = await chat({ graph: "borrowing", api, context: { tools } }, asking, {
        text: "So.",
      });
      expect((await send("hi")).__interrupt__).toMatchObject([{ value: { args: { date: "1999-12-31" } } }]);
      await answer({ args: { date: "2000-01-01" } });
      expect((await stored()).slice(2, 5)).toEqual([
        "tool: 2024-02-29 is a Thursday",
        failed("soon is no date"),
        "tool: 2000-01-01 is a Saturday",
      ]);
      expect(sent()[2]).toContain("2024-02-29 is a Thursday");
    }
  });
}

const UNANSWERED = {
  chat: [
    "/v1/chat/completions",
    { messages: [{ role: "assistant", tool_calls: [{ id: "c", function: { name: "a" } }] }] },
  ],
  responses: ["/v1/responses", { input: [{ type: "function_call", call_id: "c", name: "a" }] }],
  anthropic: [
    "/v1/messages",
    { messages: [{ role: "assistant", content: [{ type: "tool_use", id: "c", name: "a" }] }] },
  ],
} as const;
