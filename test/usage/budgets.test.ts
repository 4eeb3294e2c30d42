import { setImmediate } from "node:timers/promises";
import { define } from "graphc/runtime";
import { testRun } from "graphc/testing";
import { afterEach, describe, expect, test, vi } from "vitest";
import { collect, failure, gate, never, on } from "../runtime/support.js";
import { build, fakeModel, prices, used } from "./support.js";

const { graphs } = await build(
  ...(["modelless", "unmetered", "chain", "fan", "routed", "retried", "declared"] as const),
  ...(["capped", "lifelong", "twice", "enclosed", "rescued"] as const),
);
afterEach(() => void (vi.useRealTimers(), vi.restoreAllMocks()));

const BUDGETS = [
  [{ calls: 5 }, 5],
  [{ tokens: 45 }, 5],
  [{ usd: 0.8 }, 8],
  [{ tokens: 45, tokensPerCall: 10 }, 5],
  [{ usd: 0.45, tokensPerCall: 10 }, 5],
  [{ calls: 0 }, 0],
  [{ calls: 5, per: "thread" }, 5],
] as const;

describe.each(BUDGETS)("%j", (budget, requests) => {
  test("stops a runaway loop inside a node", async () => {
    const model = fakeModel();
    const error = await failure(graphs.chain.invoke({}, on(model.runaway, { budget, prices })));
    expect([error.code, error.node, model.requests]).toEqual(["budget", "a", requests]);
  });

  test("stops a fan-out of 1,000, and lets the calls under way finish", async () => {
    const model = fakeModel();
    const events: any[] = [];
    const reading = async () => {
      const options = on((run) => model.ask(run), { budget, prices });
      for await (const event of graphs.fan.stream({ n: 1000 }, options)) events.push(event);
    };
    expect([(await failure(reading())).code, model.requests]).toEqual(["budget", requests]);
    expect(events.filter(({ type }) => type === "update")).toHaveLength(requests);
  });
});

describe("calls side by side", () => {
  const widest = async (budget: object, more = {}) => {
    const model = fakeModel();
    await graphs.fan.invoke(
      { n: 50 },
      on((run) => model.ask(run), { budget, prices, ...more }),
    );
    return model.widest;
  };

  test("wait for each other only where their size is unknown and matters", async () => {
    expect(await widest({ calls: 50 })).toBe(50);
    expect(await widest({ tokens: 1e6 })).toBe(1);
    expect(await widest({ tokens: 1e6, usd: 100, tokensPerCall: 100 })).toBe(50);
    expect(await widest({ tokens: 1000, tokensPerCall: 100 })).toBe(10);
    expect(await widest({ usd: 0 }, { prices: { fake: { input: 0, output: 0 } } })).toBe(50);
  });

  test("pass a budget by one call, though the first is small and the rest are huge", async () => {
    const model = fakeModel();
    await failure(
      graphs.fan.invoke(
        { n: 50 },
        on((run, n) => model.ask(run, n ? 900 : 1), { budget: { tokens: 1000 } }),
      ),
    );
    expect(model.requests).toBe(3);
  });

  test("reserve more once one has outgrown tokensPerCall", async () => {
    const model = fakeModel();
    const hook = (run: any) =>
      Promise.all(Array.from({ length: run.node === "a" ? 1 : 50 }, () => model.ask(run, 300)));
    await failure(graphs.chain.invoke({}, on(hook, { budget: { tokens: 1000, tokensPerCall: 1 } })));
    expect(model.requests).toBe(4);
  });

  test("wait within one node too", async () => {
    const model = fakeModel();
    const hook = (run: any) => Promise.all(Array.from({ length: 50 }, () => model.ask(run)));
    await failure(graphs.chain.invoke({}, on(hook, { budget: { tokens: 25 } })));
    expect([model.requests, model.widest]).toEqual([3, 1]);
  });
});

describe("nothing waits for ever", () => {
  test.each([{}, { tokensPerCall: 600 }])("on a call that it is made inside, and both count: %j", async (more) => {
    const model = fakeModel();
    const onUsage = vi.fn();
    const inner = (run: any) => async () => (await setImmediate(), Promise.all([model.ask(run), model.ask(run)]));
    const hook = (run: any) => model.ask(run, 10, inner(run));
    await graphs.fan.invoke({ n: 4 }, on(hook, { budget: { tokens: 1000, ...more }, onUsage }));
    expect(onUsage).toHaveBeenCalledTimes(12);
  });

  test("on a call that its node has left behind or that has timed out", async () => {
    const model = fakeModel();
    const options = { budget: { tokens: 1000 } };
    const leaving = async (run: any) => {
      if (run.node === "b") return model.ask(run);
      const left = gate();
      void model.ask(run, 10, () => (left.open(), never()));
      await left.opened;
    };
    expect((await graphs.chain.invoke({}, on(leaving, options))).log).toEqual(["a", "b"]);
    const stuckOnce = (run: any) => model.ask(run, 10, model.requests === 2 ? never : setImmediate);
    expect((await graphs.retried.invoke({}, on(stuckOnce, options))).log).toEqual(["a"]);
    expect(model.requests).toBe(4);
  });

  test("on a call of the same node that never ends", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
    const model = fakeModel();
    const hook = (run: any) => run.node === "a" && (void model.ask(run, 10, never), model.ask(run));
    const result = graphs.chain.invoke({}, on(hook, { budget: { tokens: 1000 } }));
    await vi.advanceTimersByTimeAsync(590_000);
    expect(model.requests).toBe(1);
    await vi.advanceTimersByTimeAsync(20_000);
    expect([(await result).log, model.requests, vi.getTimerCount()]).toEqual([["a", "b"], 2, 0]);
  });

  test("after an abort, and no request that waited leaves", async () => {
    const [model, controller, held] = [fakeModel(), new AbortController(), gate()];
    const asked: Promise<unknown>[] = [];
    const hook = (run: any) => asked[asked.push(model.ask(run, 10, () => (controller.abort(), held.opened))) - 1];
    const options = on(hook, { budget: { tokens: 1000 }, signal: controller.signal });
    expect((await failure(graphs.fan.invoke({ n: 5 }, options))).code).toBe("aborted");
    held.open();
    const ends = (await Promise.allSettled(asked)).map(({ status }) => status);
    expect([ends, model.requests]).toEqual([["fulfilled", ...Array(4).fill("rejected")], 1]);
  });
});

test("a call that starts after its node has ended is refused", async () => {
  const model = fakeModel();
  let late: any;
  await graphs.chain.invoke(
    {},
    on((run) => void (late = run)),
  );
  await expect(model.ask(late)).rejects.toThrow("after its node had finished");
  expect(model.requests).toBe(0);
});

describe("a call of unknown size is not free", () => {
  test.each([undefined, {}, { inputTokens: NaN, outputTokens: 1 }, { inputTokens: 1, outputTokens: -1 }])(
    "%j is no usage",
    async (usage) => {
      const onUsage = vi.fn();
      const hook = (run: any) =>
        run.spend(
          "fake",
          () => "reply",
          () => usage,
        );
      await graphs.chain.invoke({}, on(hook, { budget: { calls: 2 }, prices, onUsage }));
      expect(onUsage.mock.lastCall![0]).toMatchObject({ inputTokens: 0, outputTokens: 0, usd: null });
      for (const budget of [{ tokens: 100 }, { usd: 1 }]) {
        const error = await failure(graphs.chain.invoke({}, on(hook, { budget, prices })));
        expect([error.code, error.message]).toEqual(["budget", expect.stringContaining("reported no usage")]);
      }
    },
  );

  test.each([
    ["reports nothing", () => "reply"],
    ["is given up", () => Promise.reject(new DOMException("late", "TimeoutError"))],
  ])("a loop that catches the failure of a call that %s gets ten", async (_, fn) => {
    const request = vi.fn(fn);
    const hook = async (run: any) => {
      for (let n = 0; n < 20; n++) await run.spend("fake", request, () => undefined).catch(() => {});
    };
    await graphs.chain.invoke({}, on(hook, { budget: { tokens: 1000 } }));
    expect(request).toHaveBeenCalledTimes(10);
  });
});

describe("the error", () => {
  test.each([
    ["as it is", (error: unknown) => error],
    ["as a cause", (cause: unknown) => new Error("wrapped", { cause })],
    ["among others", (error: unknown) => new AggregateError([new Error("other"), error])],
  ])("is not retried and keeps its code, %s", async (_, wrap) => {
    const hook = vi.fn((run: any) =>
      fakeModel()
        .runaway(run)
        .catch((error) => Promise.reject(wrap(error))),
    );
    const error = await failure(graphs.retried.invoke({}, on(hook, { budget: { calls: 1 } })));
    expect([error.code, error.state, hook.mock.calls.length]).toEqual(["budget", { log: [], n: 0 }, 1]);
    hook.mockClear();
    expect([(await graphs.rescued.invoke({}, on(hook))).log, hook.mock.calls.length]).toEqual([["budget"], 1]);
  });

  test("comes from a router too", async () => {
    const model = fakeModel();
    const error = await failure(
      graphs.routed.invoke(
        {},
        on((run) => model.ask(run), { budget: { calls: 1 } }),
      ),
    );
    expect([error.code, model.requests]).toEqual(["budget", 1]);
    expect(error.message).toContain("the budget of 1 call for the run is spent");
  });
});

describe("a node's calls", () => {
  test("hold in a loop and side by side", async () => {
    for (const isWide of [false, true]) {
      const model = fakeModel();
      const hook = isWide ? (run: any) => Promise.all([1, 2, 3, 4].map(() => model.ask(run))) : model.runaway;
      const error = await failure(graphs.declared.invoke({}, on(hook)));
      expect([error.code, error.message, model.requests]).toEqual([
        "budget",
        '"a" would pass the 2 model calls that it declares',
        2,
      ]);
    }
  });

  test("start afresh with each attempt", async () => {
    const model = fakeModel();
    const hook = async (run: any) => {
      await Promise.all([model.ask(run), model.ask(run)]);
      if (model.requests === 2) throw new Error("again");
    };
    await graphs.declared.invoke({}, on(hook));
    expect(model.requests).toBe(4);
  });

  test("cover the graph inside it", async () => {
    const model = fakeModel();
    const error = await failure(
      graphs.enclosed.invoke(
        {},
        on((run) => model.ask(run)),
      ),
    );
    expect([error.code, error.node, model.requests]).toEqual(["budget", "sub", 1]);
  });
});

describe("several budgets", () => {
  test.each([
    [1, 1],
    [9, 2],
  ])("the graph's holds beside an option of %i", async (calls, requests) => {
    const model = fakeModel();
    await failure(graphs.capped.invoke({}, on(model.runaway, { budget: { calls } })));
    expect(model.requests).toBe(requests);
  });

  test("that of a subgraph or a callee holds for each run of it", async () => {
    const model = fakeModel();
    await graphs.twice.invoke(
      {},
      on((run) => model.ask(run)),
    );
    const hook = (run: any) => (model.requests < 6 ? model.ask(run) : model.runaway(run));
    const error = await failure(graphs.twice.invoke({}, on(hook)));
    expect([error.code, error.node, model.requests]).toEqual(["budget", "two/x", 8]);
    expect(error.message).toContain(`"capped"'s own budget of 2 calls`);
  });
});

describe("events", () => {
  const event = { type: "usage", model: "fake", inputTokens: 10, outputTokens: 0, usd: 0.1 };

  test("follow each call, on the stream and in onUsage", async () => {
    const heard: unknown[] = [];
    const options = on((run) => fakeModel().ask(run), { prices, onUsage: (one: unknown) => heard.push(one) });
    const events = (await collect(graphs.twice.stream({}, options))).filter(({ type }) => type === "usage");
    expect(events).toEqual([
      { ...event, path: ["one"], node: "x", step: 1 },
      { ...event, path: ["one"], node: "y", step: 2 },
      { ...event, path: ["two"], node: "x", step: 1 },
      { ...event, path: ["two"], node: "y", step: 2 },
    ]);
    expect(heard).toEqual(events);
  });

  test("an onUsage that throws or rejects loses nothing", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const onUsage = ({ node }: any) => {
      if (node === "a") throw new Error("now");
      return Promise.reject(new Error("later"));
    };
    let seen: unknown;
    const hook = (run: any) => ((seen = run.usage), fakeModel().ask(run));
    expect((await graphs.chain.invoke({}, on(hook, { prices, onUsage }))).log).toEqual(["a", "b"]);
    await setImmediate();
    expect([seen, logged.mock.calls.map(([, error]) => error.message)]).toEqual([used(1, 10, 0.1), ["now", "later"]]);
  });
});

test("run.usage stands still within a step, and a router sees the step that it follows", async () => {
  const seen: unknown[] = [];
  const hook = async (run: any) => (await fakeModel().ask(run), void seen.push(run.usage));
  await graphs.routed.invoke({}, on(hook, { prices }));
  expect(seen).toEqual([used(0, 0, 0), used(1, 10, 0.1)]);
});

test.each([
  [{ budget: 5 }, "The option budget must be a plain object, and is 5"],
  [{ budget: { call: 5 } }, 'The option budget has "call", but takes calls, tokens, usd, per, tokensPerCall'],
  [{ budget: { calls: 1.5 } }, "The option budget has calls: 1.5, which must be a whole number from 0"],
  [{ budget: { usd: NaN } }, "The option budget has usd: NaN, which must be a number from 0"],
  [{ budget: { tokens: null } }, "The option budget has tokens: null, which must be a number from 0"],
  [{ budget: { per: "day" } }, 'The option budget has per: "day", which must be "run" or "thread"'],
  [{ prices: { m: { input: 1 } } }, 'The price of "m" has output: undefined, which must be a number from 0'],
  [{ onUsage: true }, "onUsage must be a function"],
])("%j is refused", async (options, message) => {
  expect(await failure(graphs.chain.invoke({}, options))).toMatchObject({ code: "invalid-input", message });
});

test("a graph that can call no model holds any budget as it is", async () => {
  expect(await graphs.modelless.invoke({}, { budget: { calls: 0 }, onUsage() {} })).toMatchObject({ log: ["a"] });
});

test("a module with no meter refuses what it cannot serve", async () => {
  for (const options of [{ budget: { calls: 1 } }, { onUsage() {} }]) {
    const { code, message } = await failure(graphs.unmetered.invoke({}, options));
    expect([code, message]).toEqual(["invalid-input", expect.stringContaining("add budget: {} to the spec")]);
  }
  const model = fakeModel();
  const stale = define<any>("stale", undefined, () => ({ ...graphs.chain["~parts"][0](), meter: undefined }));
  const { code } = await failure(
    stale.invoke(
      {},
      on((run) => model.ask(run)),
    ),
  );
  expect([code, model.requests]).toEqual(["stale", 0]);
});

test("testRun has spend and usage", async () => {
  const run = testRun({ usage: used(3, 30, 1) });
  expect(await fakeModel().ask(run)).toEqual({ inputTokens: 10, outputTokens: 0 });
  expect([run.spent, run.usage.calls]).toEqual([[{ model: "fake", inputTokens: 10, outputTokens: 0 }], 3]);
  expect(testRun().usage).toEqual(used(0, 0, 0));
});
