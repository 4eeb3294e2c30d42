import { setTimeout as sleep } from "node:timers/promises";
import { resume, resumeEach } from "graphc";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { collect, failure, gate, idle, logging, never } from "../runtime/support.js";
import { buildGraphs } from "../support/project.js";
import { asked, at, boom, idsOf, onThreads } from "./support.js";

const S = logging();
/** `do` hands the hook a way to call `pay`, and logs what the hook returns. */
const DO = `import pay from "./pay.js"; ${S}
const act = async (_: unknown, run: Run<Context>) => ({ log: [String(await run.context.on?.(run, (n: number) => run.call(pay, { n }).then(({ paid }) => paid)))] });`;
const { graphs } = await buildGraphs({
  pay: `export default state({ n: value<number>(), paid: value<string>() }).context<{ on?: (run: any, n?: unknown) => unknown }>().graph({ input: ["n"], output: ["paid"], start: "pay", edges: { pay: END },
    nodes: { pay: async (s, run) => ({ paid: s.n + String((await run.context.on?.(run, s.n)) ?? "") }) } });`,
  one: `${DO} export default S.graph({ start: "do", nodes: { do: act }, edges: { do: END } });`,
  two: `${DO} export default S.graph({ start: ["do", "other"], nodes: { do: act, other: note }, edges: { do: END, other: END } });`,
  retried: `${DO} export default S.graph({ start: "do", nodes: { do: { run: act, retry: { attempts: 2, delay: 0 } } }, edges: { do: END } });`,
  clash: `import pay from "./pay.js"; ${logging("x: value<number>(0)")} export default S.graph({ start: ["a", "b"], edges: { a: END, b: END }, nodes: {
    a: async (_, run) => { await run.call(pay, { n: 1 }); return { x: 1 }; }, b: (_, run) => run.interrupt<{}>("b") } });`,
  ask: `${S} export default S.graph({ start: "a", edges: { a: "ask", ask: "z", z: END },
    nodes: { a: note, z: note, ask: (_, run) => ({ log: [run.interrupt<string>("ok?")] }) } });`,
  middle: `import ask from "./ask.js"; ${S} export default S.graph({ start: "m", nodes: { m: note, sub: { graph: ask } }, edges: { m: "sub", sub: END } });`,
  outer: `import middle from "./middle.js"; ${S} export default S.graph({ start: "o", nodes: { o: note, mid: { graph: middle } }, edges: { o: "mid", mid: END } });`,
  leaf: `${S} export default S.graph({ start: "leaf", nodes: { leaf: note }, edges: { leaf: END } });`,
  beside: `import leaf from "./leaf.js"; ${S} export default S.graph({ start: ["other", "sub"], nodes: { other: note, sub: { graph: leaf } }, edges: { other: END, sub: END } });`,
  laps: `${S} export default S.graph({ start: "lap", edges: { lap: () => [send("w", 1), send("w", 2)], w: "lap" }, nodes: { lap: { run: () => {}, limit: { max: 2, else: END } },
    w: { each: (n: number, run) => ({ log: [n + run.interrupt<string>(n)] }) } } });`,
  bank: `export default state({ total: sum() }).graph({ input: [], start: "ask", nodes: { ask: (_, run) => ({ total: run.interrupt<number>("more?") }), look: () => {} },
    edges: { ask: "look", look: (s) => (s.total >= 10 ? END : "ask") } });`,
  join: `${S} export default S.graph({ start: ["a", "b"], nodes: { a: note, b: note, c: note, j: { run: note, join: true } }, edges: { a: "j", b: "c", c: "j", j: END } });`,
  rescue: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, onError: "fix" }, fix: note }, edges: { a: END, fix: END } });`,
  loop: `${S} export default S.graph({ start: "a", nodes: { a: { run: note, limit: { max: 3, else: END } } }, edges: { a: "a" } });`,
});

const turns = async (n: number) => {
  while (n-- > 0) await Promise.resolve();
};

onThreads((open) => {
  test.each([false, 0, "", null, undefined])("%o is an answer", async (answer) => {
    const t = open(graphs.ask);
    await t.invoke({});
    expect(await t.invoke(resume(answer))).toEqual({ log: ["a", answer, "z"] });
    expect(t.ran).toEqual(["a", "z"]);
  });

  test("each question of a node has its own id and answer, and a repeated answer reaches none", async () => {
    const t = open(graphs.one);
    const hook = (run: any) => [run.interrupt("q"), run.interrupt("q")];
    const [first] = idsOf(await t.invoke({}, hook));
    expect(idsOf(await t.invoke(null, hook))).toEqual([first]);
    const [second] = idsOf(await t.invoke(resumeEach({ [first!]: "x" }), hook));
    expect(second).not.toBe(first);
    expect((await failure(t.invoke(resumeEach({ [first!]: "x" }), hook))).code).toBe("invalid-resume");
    expect(await t.invoke(resumeEach({ [second!]: "y" }), hook)).toEqual({ log: ["x,y"] });
    expect(t.ran).toHaveLength(3);
  });

  test("branches are answered one by one, and a second lap asks afresh", async () => {
    const t = open(graphs.laps);
    const [a, b] = idsOf(await t.invoke({}));
    expect((await failure(t.invoke(resumeEach({ [a!]: "lost", unknown: "" })))).code).toBe("invalid-resume");
    expect(await t.invoke(resumeEach({ [b!]: "b" }))).toEqual({
      log: [],
      __interrupt__: [{ id: a, node: "w", value: 1 }],
    });
    const [c, d] = idsOf(await t.invoke(resume("a")));
    expect(new Set([a, b, c, d]).size).toBe(4);
    expect(await t.invoke(resumeEach({ [c!]: "c", [d!]: "d" }))).toEqual({ log: ["1a", "2b", "1c", "2d"] });
  });

  test("a loop that only a pause bounds stays within the bounds of each call", async () => {
    const t = open(graphs.bank);
    await t.invoke({});
    for (const total of [3, 6, 9]) expect((await t.invoke(resume(3))).total).toBe(total);
    expect(await t.invoke(resume(3))).toEqual({ total: 12 });
  });

  test("nested graphs go on where they paused, and a stream shows only what is new", async () => {
    const t = open(graphs.outer);
    expect((await t.invoke({})).__interrupt__).toEqual([{ id: expect.any(String), node: "mid/sub/ask", value: "ok?" }]);
    const events = await collect(t.stream(resume("yes")));
    expect(events.filter(({ type }) => type === "update").map(({ path, node }) => [...path, node].join("/"))).toEqual([
      "mid/sub/ask",
      "mid/sub/z",
      "mid/sub",
      "mid",
    ]);
    expect(events.at(-1).output).toEqual({ log: ["o", "m", "a", "yes", "z"] });
    expect(t.ran).toEqual(["o", "m", "a", "z"]);
  });

  test("a subgraph does not run again, however near to its end a sibling fails", async () => {
    for (let delay = 0; delay < 24; delay++) {
      const t = open(graphs.beside);
      const isDone = (event: any) => event.type === "state" && event.path.length > 0;
      const stream = t.stream(
        {},
        at("other", () => last.opened.then(() => turns(delay)).then(boom)),
      );
      const last = gate();
      await failure(
        (async () => {
          for await (const event of stream) if (isDone(event)) await sleep(5).then(last.open);
        })(),
      );
      expect(await t.invoke(null)).toEqual({ log: ["other", "leaf"] });
      expect(t.ran.filter((node) => node === "leaf")).toHaveLength(1);
    }
  });

  test("an answer that fails its schema leaves the question open under its id", async () => {
    const t = open(graphs.one);
    const hook = (run: any) =>
      run.interrupt(
        "n?",
        z.string().transform((text) => text.length),
      );
    const { __interrupt__ } = await t.invoke({}, hook);
    expect(await failure(t.invoke(resume(1), hook))).toMatchObject({ code: "invalid-resume", node: "do" });
    expect(await t.graph.getState()).toMatchObject({ status: "paused", interrupts: __interrupt__ });
    expect(await t.invoke(resume("four"), hook)).toEqual({ log: ["4"] });
  });

  test("an answer outlives a failure of its node", async () => {
    const t = open(graphs.one);
    await t.invoke({}, (run) => run.interrupt("q"));
    await failure(t.invoke(resume("x"), (run) => [run.interrupt("q"), boom()]));
    expect(await t.invoke(null, (run) => run.interrupt("q"))).toEqual({ log: ["x"] });
  });

  test("a caught pause still pauses, and bars a once after it", async () => {
    const t = open(graphs.retried);
    const pay = vi.fn(() => "paid");
    const hook = async (run: any) => {
      try {
        run.interrupt("q");
      } catch {}
      return run.once("pay", pay);
    };
    expect(await t.invoke({}, hook)).toMatchObject({ log: [], __interrupt__: [{ value: "q" }] });
    expect(pay).not.toHaveBeenCalled();
    expect(await t.invoke(resume(true), hook)).toEqual({ log: ["paid"] });
  });

  test.each([0, 3])("a once that swallows a pause after %i turns keeps nothing", async (delay) => {
    const t = open(graphs.one);
    const hook = (run: any) =>
      run.once("k", async () => {
        if (delay) await turns(delay);
        try {
          return run.interrupt("q");
        } catch {
          return "unanswered";
        }
      });
    await t.invoke({}, hook);
    expect(await t.invoke(resume("x"), hook)).toEqual({ log: ["x"] });
  });

  test.each([0, 3])("what a once asked and called after %i turns does not reach the code after it", async (delay) => {
    const t = open(graphs.one);
    const hook = at("do", async (run, call) => [
      await run.once("k", async () => (delay && (await turns(delay)), [run.interrupt("q"), await call(1)])),
      run.interrupt("q"),
      await call(2),
      run.interrupt("last"),
    ]);
    await t.invoke({}, hook);
    await t.invoke(resume("x"), hook);
    await t.invoke(resume("y"), hook);
    expect(await t.invoke(resume("z"), hook)).toEqual({ log: ["x,1,y,2,z"] });
    expect(t.ran.filter((node) => node === "pay")).toHaveLength(2);
  });

  test.each([0, 3])("a call made %i turns into a once beside it is not repeated", async (delay) => {
    const t = open(graphs.one);
    const hook = at("do", async (run, call) => {
      const called = gate();
      const both = [
        run.once("k", () => called.opened.then(() => "k")),
        (delay ? turns(delay).then(() => call(1)) : call(1)).finally(called.open),
      ];
      return [await Promise.all(both), run.interrupt("q")];
    });
    await t.invoke({}, hook);
    expect(await t.invoke(resume("x"), hook)).toEqual({ log: ["k,1,x"] });
    expect(t.ran).toEqual(["do", "pay", "do"]);
  });

  test("an answer read beside a once is not asked for again", async () => {
    const t = open(graphs.one);
    const hook = async (run: any) => {
      const first = run.interrupt("1");
      const keeping = run.once(first, () => idle().then(() => "k"));
      const again = run.interrupt("1b");
      return [
        await keeping,
        await Promise.all([run.once("late", idle), (async () => run.interrupt("2"))()]).then(([, answer]) => answer),
        again,
        run.interrupt("3"),
      ];
    };
    expect(asked(await t.invoke({}, hook))).toEqual(["1"]);
    for (const next of ["1b", "2", "3"]) expect(asked(await t.invoke(resume(`<${next}`), hook))).toEqual([next]);
    expect(await t.invoke(resume("end"), hook)).toEqual({ log: ["k,<3,<2,end"] });
  });

  test.concurrent.each(["a pause", "a failing sibling"])("a slow once is kept beside %s", async (beside) => {
    const t = open(graphs.two);
    const pay = vi.fn(() => sleep(2200, "paid"));
    await t
      .invoke({}, (run) => {
        if (run.node === "do")
          return Promise.all([run.once("pay", pay), beside === "a pause" && (async () => run.interrupt("q"))()]);
        return beside === "a pause" || boom();
      })
      .catch(() => {});
    const result = await t.invoke(
      beside === "a pause" ? resume(1) : null,
      at("do", (run) => run.once("pay", pay)),
    );
    expect([result, pay.mock.calls.length]).toEqual([{ log: ["paid", "other"] }, 1]);
  });

  test.concurrent("an abort ends the wait for a once that never ends", async () => {
    const controller = new AbortController();
    const hook = (run: any) => {
      run.once("k", () => idle().then(() => (controller.abort(), never())));
      run.interrupt("q");
    };
    expect(asked(await open(graphs.one).invoke({}, hook, { signal: controller.signal }))).toEqual(["q"]);
  });

  test("a retry waits for the once that the failed attempt began", async () => {
    const second = gate();
    const pay = vi.fn(() => second.opened.then(() => "paid"));
    let attempts = 0;
    const result = await open(graphs.retried).invoke({}, (run) => {
      const paying = run.once("pay", pay);
      if (++attempts === 1) boom();
      second.open();
      return paying;
    });
    expect([result, pay.mock.calls.length]).toEqual([{ log: ["paid"] }, 1]);
  });

  test("parallel calls pause apart, and keep their results in any order", async () => {
    const t = open(graphs.one);
    const hook = (order: number[]) => (run: any, given: any) =>
      run.node === "do" ? Promise.all(order.map((n) => given(n))) : given > 1 ? run.interrupt(given) : "";
    const [two, three] = idsOf(await t.invoke({}, hook([1, 2, 3])));
    expect(idsOf(await t.invoke(resumeEach({ [three!]: "c" }), hook([3, 2, 1])))).toEqual([two]);
    expect(await t.invoke(resume("b"), hook([2, 3, 1]))).toEqual({ log: ["2b,3c,1"] });
    expect(t.ran.filter((node) => node === "pay")).toHaveLength(5);
  });

  test("a node whose update is refused does not repeat its calls", async () => {
    const t = open(graphs.clash);
    await t.invoke({});
    expect((await failure(t.invoke(resume({ x: 2 })))).code).toBe("invalid-update");
    expect((await failure(t.invoke(null))).code).toBe("invalid-update");
    expect(t.ran).toEqual(["pay"]);
  });

  test("a join waits across a pause", async () => {
    const t = open(graphs.join);
    const hook = at("c", (run) => run.interrupt("q"));
    await t.invoke({}, hook);
    expect(await t.invoke(resume(1), hook)).toEqual({ log: ["a", "b", "c", "j"] });
  });

  test("run.error outlives a pause", async () => {
    const t = open(graphs.rescue);
    let seen: unknown;
    const hook = (run: any) => {
      if (run.node === "a") throw Object.assign(new RangeError("declined", { cause: "bank" }), { status: 402 });
      run.interrupt("q");
      seen = run.error;
    };
    await t.invoke({}, hook);
    expect(await t.invoke(resume(1), hook)).toEqual({ log: ["fix"] });
    expect(seen).toBeInstanceOf(RangeError);
    expect(seen).toMatchObject({ message: "declined", cause: "bank", status: 402 });
  });

  test("limits count across pauses, and a replay is the same visit", async () => {
    const t = open(graphs.loop);
    const hook = (run: any) => run.interrupt(run.visit);
    expect(asked(await t.invoke({}, hook))).toEqual([1]);
    for (const visit of [2, 3]) expect(asked(await t.invoke(resume(0), hook))).toEqual([visit]);
    expect(await t.invoke(resume(0), hook)).toEqual({ log: ["a", "a", "a"] });
  });

  test("pauseBefore holds each lap once", async () => {
    const t = open(graphs.loop);
    const go = (input: unknown) => t.invoke(input, undefined, { pauseBefore: ["a"] });
    expect(await go({})).toEqual({ log: [], __interrupt__: [] });
    expect(await t.graph.getState()).toMatchObject({ status: "paused", next: ["a"], interrupts: [] });
    expect((await failure(go(resume(1)))).code).toBe("invalid-resume");
    expect((await failure(go({}))).code).toBe("thread-paused");
    for (const log of [["a"], ["a", "a"]]) expect(await go(null)).toEqual({ log, __interrupt__: [] });
    expect(await go(null)).toEqual({ log: ["a", "a", "a"] });
  });

  test("pauseBefore holds a node of a subgraph", async () => {
    const t = open(graphs.outer);
    const go = (input: unknown) => t.invoke(input, undefined, { pauseBefore: ["mid/sub/a", "mid/sub/z"] });
    expect(await go({})).toEqual({ log: ["o"], __interrupt__: [] });
    expect(asked(await go(null))).toEqual(["ok?"]);
    expect(asked(await go(resume("yes")))).toEqual([]);
    expect(t.ran).toEqual(["o", "m", "a"]);
    expect(await go(null)).toEqual({ log: ["o", "m", "a", "yes", "z"] });
  });
});
