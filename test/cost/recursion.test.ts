// Functions that start themselves again by way of a timer, a promise or other code with no body.
import { M, testBodies } from "./bodies.js";

const again = (how: string) =>
  `const attempt = async (): Promise<void> => { try { ${M}; } catch { ${how}; } }; await attempt();`;
const CHILD = `const child = state({}).context<Context>().graph({
  start: "b", nodes: { b: async (_, run) => { await run.context.model.invoke("q"); } }, edges: { b: END } });`;
const retrier = (how: string) => `class Retrier {
  constructor(private readonly work: () => Promise<unknown>) {}
  async attempt(): Promise<void> { try { await this.work(); } catch { ${how}; } }
}`;
const RETRIED = 'await new Retrier(() => m.invoke("q")).attempt();';
const POLL =
  "await new Promise<void>((done) => { const poll = (): void => { if (context.flag) done(); else setTimeout(poll, 5); }; poll(); });";
const LATER = "const later = (work: () => unknown) => setTimeout(() => work(), 1);";

await testBodies({
  timeout: [null, again("setTimeout(attempt, 5)")],
  immediate: [null, again("setImmediate(attempt)")],
  microtask: [null, again("queueMicrotask(attempt)")],
  tick: [null, again("process.nextTick(attempt)")],
  "in-an-arrow": [null, again("setTimeout(() => attempt(), 5)")],
  bound: [null, again("setTimeout(attempt.bind(null), 5)")],
  caught: [null, 'const attempt = (): Promise<unknown> => m.invoke("q").catch(attempt); await attempt();'],
  listener: [null, again('new EventEmitter().once("free", attempt)'), 'import { EventEmitter } from "node:events";'],
  "in-an-object": [null, again("new ReadableStream({ pull: attempt })")],
  "by-a-package": [null, again("await elsewhere(attempt)")],
  "by-a-helper": [null, again("later(attempt)"), LATER],
  "two-in-turn": [
    null,
    `function ping() { void m.invoke("q"); setTimeout(pong); } function pong() { setTimeout(ping); } ping();`,
  ],
  "of-the-module": [null, "attempt();", 'function attempt() { own.invoke("q").catch(() => setTimeout(attempt, 5)); }'],
  "model-as-argument": [
    null,
    "attempt(m);",
    'function attempt(model: BaseChatModel) { model.invoke("q").catch(() => setTimeout(attempt, 5, model)); }',
  ],
  "work-as-argument": [
    null,
    'attempt(() => m.invoke("q"));',
    "function attempt(work: () => Promise<unknown>) { work().catch(() => setTimeout(attempt, 5, work)); }",
  ],
  "only-when-called-back": [
    null,
    `const step = async (isFirst?: boolean) => { if (!isFirst) ${M}; setTimeout(step); }; await step(true);`,
  ],
  "method-by-timer": [null, RETRIED, retrier("setTimeout(() => this.attempt(), 5)")],
  "method-bound": [null, RETRIED, retrier("setTimeout(this.attempt.bind(this), 5)")],
  "method-directly": [null, RETRIED, retrier("await this.attempt()")],
  refreshed: [null, 'const timer = setTimeout(() => m.invoke("q").catch(() => timer.refresh()), 5);'],
  "run-call": [
    null,
    "const attempt = async () => { try { await run.call(child, {}); } catch { setTimeout(attempt); } }; await attempt();",
    CHILD,
    { "a/b": null },
  ],
  "override-by-an-inherited-method": [
    null,
    'await new Echo().addMessage(new AIMessage("a"));',
    `import { InMemoryChatMessageHistory } from "@langchain/core/chat_history";
    class Echo extends InMemoryChatMessageHistory {
      override async addMessage(_: AIMessage) { if ((await own.invoke("q")).text) await this.addUserMessage("more"); }
    }`,
  ],

  "one-timer": [1, 'const timer = setTimeout(() => m.invoke("q"), 5); clearTimeout(timer);'],
  "one-helper-inside-itself": [2, 'later(() => { void m.invoke("q"); later(() => m.invoke("q")); });', LATER],
  "counted-down": [
    2,
    `const attempt = async (left: number) => { ${M}; if (left > 0) setTimeout(attempt, 5, left - 1); }; await attempt(1);`,
  ],
  "argument-used-twice": [2, 'setTimeout((work) => { void work(); void work(); }, 5, () => m.invoke("q"));'],
  "poll-beside-a-model": [1, `${POLL} ${M};`],
  "poll-beside-run-call": [1, `${POLL} await run.call(child, {});`, CHILD, { "a/b": 1 }],
  "method-that-logs-its-object": [
    1,
    "await new Asker().ask();",
    'class Asker { async ask() { await own.invoke("q"); console.log(this); } }',
  ],
});
