// What goes wrong with `Send`: results that are lost, payloads that lack a key, and branches of unequal length.
import { expect, test } from "vitest";
import { gives, graph, logs, testCases, throws, type Case } from "./cases.js";

const XY = { log: ["x", "y"] };
const fan = (payload = "{ word }") =>
  `.addConditionalEdges(START, (s) => s.log.map((word) => new Send("a", ${payload})), ["a"])`;
const worker = (fn: string, payload?: string) => `.addNode("a", ${fn})${fan(payload)}`;
const having = (name: string, reducer = "(_, b) => b", type = "string[]") =>
  `Annotation.Root({ ...S.spec, ${name}: Annotation<${type}>({ reducer: ${reducer} }) })`;
const HITS = `(t) => ({ hits: [t.word] })`;
const LOST = ["warning write-conflict"];
const lost = gives({ hits: ["y"] }, XY);

const results: Record<string, Case> = {
  "last-wins": [graph(worker(HITS), having("hits")), LOST, lost],
  "last-unless-empty": [graph(worker(HITS), having("hits", "(a, b) => (b.length > 0 ? b : a)")), LOST, lost],
  "last-in-zod": [
    `import { withLangGraph } from "@langchain/langgraph/zod";
     import { latest, Searcher } from "./helpers.js";
     const searcher = new Searcher();
     ${graph(worker("searcher.search.bind(searcher)"), `z.object({ log: z.array(z.string()), hits: withLangGraph(z.array(z.string()), { reducer: { fn: latest } }) })`)}`,
    [],
    lost,
  ],
  "last-in-state-schema": [
    graph(
      worker(`(t) => ({ answer: t.word.toUpperCase() })`),
      `new StateSchema({ log: z.array(z.string()), answer: new ReducedValue(z.string().default(""), { reducer: (a, b) => b || a }) })`,
    ),
    LOST,
    gives({ answer: "Y" }, XY),
  ],
  "last-in-channels-by-goto": [
    graph(
      `.addNode("a", ${HITS}).addNode("plan", (s) => new Command({ goto: s.log.map((word) => new Send("a", { word })) }), { ends: ["a"] }).addEdge(START, "plan")`,
      `{ channels: { log: null, hits: { value: (a, b) => b ?? a } } }`,
    ),
    LOST,
    lost,
  ],
  "last-from-subgraphs": [
    `const T = ${having("hits")};
     const child = new StateGraph(T).addNode("in", (s) => ({ hits: [s.pick] })).addEdge(START, "in").compile();
     ${graph(worker("child", "{ pick: word }"), having("hits").replace("...S.spec", "log: list()"))}`,
    LOST,
    lost,
  ],
  "last-of-two-nodes": [
    graph(
      `.addNode("a", ${HITS}).addNode("b", ${HITS}).addConditionalEdges(START, () => [new Send("a", { word: "x" }), new Send("b", { word: "y" })])`,
      having("hits"),
    ),
    LOST,
    lost,
  ],
  gathered: [graph(worker(HITS), having("hits", "(a, b) => [...a, ...b]")), [], gives({ hits: ["x", "y"] }, XY)],
  "lists-gathered-and-others-replaced": [
    graph(worker(HITS), having("hits", "(a, b) => (Array.isArray(b) ? a.concat(b) : b)")),
    [],
    gives({ hits: ["x", "y"] }, XY),
  ],
  "items-gathered-and-lists-replaced": [
    graph(
      worker(`(t) => ({ hits: t.word })`),
      having("hits", "(a, b) => (Array.isArray(b) ? b : [...a, b]), default: () => []"),
    ),
    [],
    gives({ hits: ["x", "y"] }, XY),
  ],
  "one-send": [
    graph(`.addNode("a", ${HITS}).addConditionalEdges(START, () => new Send("a", { word: "y" }))`, having("hits")),
    [],
    lost,
  ],
  "same-constant": [graph(worker(`() => ({ tries: 1 })`)), [], gives({ tries: 1 }, XY)],
  "same-channel-handed-on": [
    graph(worker(`(t) => ({ tries: t.tries })`, "{ word, tries: s.tries }")),
    [],
    gives({ tries: 0 }, XY),
  ],
  "latest-by-name": [
    graph(worker(`(t) => ({ lastWord: t.word })`), having("lastWord", undefined, "string")),
    [],
    gives({ lastWord: "y" }, XY),
  ],
  "for-its-own-router": [
    graph(
      `${worker(`(t) => ({ seen: t.word })`)}.addNode("b", say("b")).addConditionalEdges("a", (s) => (s.seen === "x" ? "b" : END))`,
      having("seen", undefined, "string"),
    ),
    [],
    logs("x y b", XY),
  ],
};

const THROWS = ["error send-payload"];
const UNSET = ["warning send-payload"];
const fails = throws(/undefined/, { log: ["x"] });

const payloads: Record<string, Case> = {
  "misspelt-key": [graph(worker(`(t) => ({ log: [t.words.trim()] })`)), THROWS, fails],
  "channel-not-sent": [graph(worker(`({ word, text }) => ({ log: [word + text.trim()] })`)), THROWS, fails],
  "read-in-a-helper": [
    `import { shout } from "./helpers.js";\n${graph(worker(`async (t) => ({ log: [await shout(t)] })`))}`,
    THROWS,
    fails,
  ],
  "made-by-a-helper": [
    `const taskOf = (word) => ({ word, size: word.length });
     ${graph(worker(`(t) => ({ log: [t.text.trim()] })`, "taskOf(word)"))}`,
    THROWS,
    fails,
  ],
  "refused-without-it": [
    graph(worker(`(t) => { if (!t.text) throw new Error("text is undefined"); return {}; }`)),
    THROWS,
    fails,
  ],
  "in-a-text": [graph(worker("(t) => ({ log: [`${t.text}`] })")), UNSET, logs("x y undefined undefined", XY)],
  "error-caught": [
    graph(worker(`(t) => { try { return { log: [t.text.trim()] }; } catch { return { log: ["failed"] }; } }`)),
    UNSET,
    logs("x y failed failed", XY),
  ],
  "misspelt-with-a-fallback": [
    graph(worker(`(t) => ({ log: t.words ?? ["none"] })`)),
    UNSET,
    logs("x y none none", XY),
  ],
  "on-an-error-of-a-node-with-an-edge": [
    graph(
      `.addNode("a", (t) => { try { return JSON.parse(t.word); } catch { return { log: [String(t.tries + 1)] }; } })
       .addConditionalEdges(START, (s) => (s.pick ? "a" : new Send("a", { word: "x" })))`,
    ),
    UNSET,
    logs("NaN"),
  ],
  "misspelt-for-a-node-with-an-edge": [
    graph(
      `.addNode("a", (t) => (t.pick ? {} : { log: [String(t.tries + 1)] }))
       .addConditionalEdges(START, (s) => (s.text ? "a" : new Send("a", { pick: s.pick, triess: s.tries })))`,
    ),
    UNSET,
    logs("NaN"),
  ],
  "idle-without-it": [
    graph(worker(`(t) => { if (!t.text) return {}; return { log: [t.text] }; }`)),
    UNSET,
    logs("x y", XY),
  ],
  "one-of-two-sends": [
    graph(
      `.addNode("a", (t) => ({ log: [t.text.trim()] })).addConditionalEdges(START, () => [new Send("a", { text: "x" }), new Send("a", { pick: "y" })])`,
    ),
    THROWS,
    fails,
  ],
  "input-of-a-subgraph": [
    `const child = new StateGraph(Annotation.Root({ words: Annotation<string>, log: list() })).addNode("in", (s) => ({ log: [s.words.trim()] })).addEdge(START, "in").compile();
     ${graph(worker("child"))}`,
    THROWS,
    fails,
  ],
  "whole-state-sent": [
    graph(worker(`(t) => ({ log: [t.word + t.text.trim()] })`, "{ ...s, word }")),
    [],
    logs("x y x! y!", { ...XY, text: "!" }),
  ],
  "with-a-fallback": [
    graph(worker(`({ word, text = "!", pick }) => ({ log: [word + text.trim() + (pick?.trim() ?? "")] })`)),
    [],
    logs("x y x! y!", XY),
  ],
  "asked-for-first": [
    graph(worker(`(t) => ({ log: ["extra" in t ? t.extra.trim() : Array.isArray(t.more) ? t.more[0] : t.word] })`)),
    [],
    logs("x y x y", XY),
  ],
  "asked-for-by-name": [
    graph(worker(`(t) => ({ log: [Object.hasOwn(t, "extra") ? t.extra.trim() : t.word] })`)),
    [],
    logs("x y x y", XY),
  ],
  "merged-over-defaults": [
    graph(worker(`(t) => { const all = { text: "!", ...t }; return { log: [all.text.trim()] }; }`)),
    [],
    logs("x y ! !", XY),
  ],
  "read-in-the-place-of-another": [
    graph(worker(`(t) => ({ log: [t.word ? t.word : t.text.trim()] })`)),
    [],
    logs("x y x y", XY),
  ],
  "filled-in-by-other-code": [
    `const service = { fill: new Function("task", "task.text = '!'") as any };
     ${graph(worker(`(t) => { service.fill(t); return { log: [t.text.trim()] }; }`))}`,
    [],
    logs("x y ! !", XY),
  ],
  "optional-by-type": [
    graph(worker(`(t: { word: string; digits?: number }) => ({ log: [(1).toFixed(t.digits)] })`)),
    [],
    logs("x y 1 1", XY),
  ],
  "keys-by-kind": [
    graph(
      `.addNode("a", (t) => ({ log: [t.kind === "url" ? t.url.trim() : t.path.trim()] }))
       .addConditionalEdges(START, (s) => s.log.flatMap((word) => [new Send("a", { kind: word === "x" ? "url" : "url", url: word }), new Send("a", { kind: "file", path: word })]))`,
    ),
    [],
    logs("x y x x y y", XY),
  ],
  "payload-by-target": [
    graph(
      `.addNode("a", (t) => ({ log: [t.url.trim()] })).addNode("b", (t) => ({ log: [t.path.trim()] }))
       .addConditionalEdges(START, (s) => s.log.map((word) => new Send(word.endsWith("x") ? "a" : "b", word.endsWith("x") ? { url: word } : { path: word })))`,
    ),
    [],
    logs("x y x y", XY),
  ],
  "more-than-its-type": [
    `const parse = (word: string): { word: string } => JSON.parse(JSON.stringify({ word, text: "!" }));
     ${graph(worker(`(t) => ({ log: [t.text.trim()] })`, "{ ...(parse(word) as { word: string }) }"))}`,
    [],
    logs("x y ! !", XY),
  ],
  "payload-sent-on": [
    graph(
      `${worker(`(t) => new Command({ goto: new Send("b", { ...t, more: 1 }) }), { ends: ["b"] }`)}.addNode("b", (t) => ({ log: [t.word.trim()] }))`,
    ),
    [],
    logs("x y x y", XY),
  ],
  "written-in-the-subgraph": [
    `const child = new StateGraph(Annotation.Root({ word: Annotation<string>, draft: Annotation<string>, log: list() }))
       .addSequence({ one: (s) => ({ draft: s.word }), two: (s) => ({ log: [s.draft.trim()] }) }).addEdge(START, "one").compile();
     ${graph(worker("child"))}`,
    [],
    logs("x y x y", XY),
  ],
};

const SHORT_AND_LONG = `.addNode("a", say("a")).addNode("b", say("b")).addNode("c", say("c")).addEdge("b", "c")`;
const meeting = (options = "{}") =>
  `${SHORT_AND_LONG}.addNode("d", say("d"), ${options}).addEdge("a", "d").addEdge("c", "d")`;
const each = (target: string) =>
  `.addConditionalEdges(START, (s) => s.log.map((word) => new Send(${target}, { word })), ["a", "b"])`;
const BY_WORD = each(`word === "x" ? "a" : "b"`);
const TWICE = ["warning runs-twice"];

const meetings: Record<string, Case> = {
  "uneven-sends": [graph(meeting() + BY_WORD), TWICE, logs("x y a b c d d", XY)],
  "uneven-sends-of-a-helper": [
    `import { spread } from "./helpers.js";\n${graph(`${meeting()}.addConditionalEdges(START, spread, ["a", "b"])`)}`,
    TWICE,
    logs("x y a b c d d", XY),
  ],
  "send-beside-a-label": [
    graph(
      `${meeting()}.addConditionalEdges(START, (s) => ["b", ...s.log.map((word) => new Send("a", { word }))], ["a", "b"])`,
    ),
    TWICE,
    logs("x y b a a c d d", XY),
  ],
  "tasks-that-part": [
    graph(
      `${worker(`(t) => ({ seen: t.word })`)}.addNode("c", say("c")).addNode("d", say("d")).addEdge("c", "d")
       .addConditionalEdges("a", (s) => (s.seen === "x" ? "c" : "d"), ["c", "d"])`,
      having("seen", undefined, "string"),
    ),
    TWICE,
    logs("x y c d d", XY),
  ],
  "tasks-that-agree": [
    graph(
      `${worker(`say("a")`)}.addNode("c", say("c")).addNode("d", say("d")).addEdge("c", "d")
       .addConditionalEdges("a", (s) => (s.pick ? "c" : "d"), ["c", "d"])`,
    ),
    [],
    logs("x y a a d", XY),
  ],
  "uneven-but-deferred": [graph(meeting("{ defer: true }") + BY_WORD), [], logs("x y a b c d", XY)],
  "all-the-same-way": [graph(meeting() + each(`s.pick === "short" ? "a" : "b"`)), [], logs("x y b b c d", XY)],
  "even-sends": [
    graph(
      `.addNode("a", say("a")).addNode("b", say("b")).addNode("d", say("d")).addEdge("a", "d").addEdge("b", "d")${BY_WORD}`,
    ),
    [],
    logs("x y a b d", XY),
  ],
  "straight-on-with-nothing-to-send": [
    graph(
      `.addNode("a", say("a")).addNode("d", say("d")).addEdge("a", "d")
       .addConditionalEdges(START, (s) => { const sends = s.log.map((word) => new Send("a", { word })); return sends.length > 0 ? sends : "d"; }, ["a", "d"])`,
    ),
    [],
    logs("x y a a d", XY),
  ],
};

const project = await testCases(
  { ...results, ...payloads, ...meetings },
  {
    helpers: `export const latest = (_, next) => next;
      export class Searcher { search(task) { return { hits: this.find(task.word) }; } find(word) { return [word]; } }
      export async function shout({ text }) { return text.toUpperCase(); }
      export function spread(s) {
        const sends = [];
        for (const word of s.log) {
          if (word.startsWith("x")) sends.push(new Send("a", { word }));
          else sends.push(new Send("b", { word }));
        }
        return sends;
      }`,
  },
);

test("a result that is lost is shown where it is written", () => {
  expect(project.findings("helpers")).toMatchObject([{ code: "write-conflict", message: /"hits"/ }]);
});

test("a key that is misspelt is named", () => {
  expect(project.findings("misspelt-key")[0]!.help).toBe('the payload has "word": did you mean "words"?');
});

test("the bounds cover tasks that go different ways", () => {
  expect(project.graphs("tasks-that-part")[0]!.bounds.visits.d).toBe(2);
});
