// Writes that are meant to clear or to trim a channel, and that its reducer passes over.
import { gives, graph, testCases, thread, type Case } from "./cases.js";
import { expect } from "vitest";

const links = (reducer: string) =>
  `Annotation.Root({ ...S.spec, links: Annotation<any[]>({ reducer: ${reducer}, default: () => [] }) })`;
const UNION = links("(a, b) => [...new Set([...a, ...b])]");
const after = (fn: string, item = `"x"`) =>
  `.addNode("a", () => ({ links: [${item}] })).addNode("b", ${fn}).addEdge(START, "a").addEdge("a", "b")`;
const ON_ONE_PATH = `(s) => { if (s.pick) return {}; return { links: [] }; }`;
const NO_OP = ["warning no-op-write"];
const [kept, cleared] = [gives({ links: ["x"] }), gives({ links: [] })];
const keptById = gives({ links: [{ id: "x" }] });
const chat = (fn: string) => graph(`.addNode("a", ${fn}).addEdge(START, "a")`, "MessagesAnnotation");
const keepsBoth = gives({ messages: [{ content: "x" }, { content: "y" }] }, { messages: ["x", "y"] });
const turns = (comment: string, options: string) =>
  graph(
    `.addNode("z", () => ({ links: [], ${comment}\n })).addNode("a", (s) => ({ links: [s.text] })).addEdge(START, "z").addEdge("z", "a")`,
    UNION,
    options,
  );

const cases: Record<string, Case> = {
  union: [graph(after(ON_ONE_PATH), UNION), NO_OP, kept],
  "union-of-optional-lists": [
    graph(after(ON_ONE_PATH), links("(a, b) => Array.from(new Set([...(a ?? []), ...(b ?? [])]))")),
    NO_OP,
    kept,
  ],
  "map-by-id": [
    graph(
      after(ON_ONE_PATH, `{ id: "x" }`),
      links(
        `(a, b) => { const byId = new Map(a.map((one) => [one.id, one])); for (const one of b) byId.set(one.id, one); return [...byId.values()]; }`,
      ),
    ),
    NO_OP,
    keptById,
  ],
  "filter-by-id": [
    graph(
      after(ON_ONE_PATH, `{ id: "x" }`),
      links(`(a, b) => [...a.filter((one) => !b.some(({ id }) => id === one.id)), ...b]`),
    ),
    NO_OP,
    keptById,
  ],
  "last-few": [graph(after(ON_ONE_PATH), links("(a, b) => a.concat(b).slice(-10)")), NO_OP, kept],
  "last-unless-empty": [graph(after(ON_ONE_PATH), links("(a, b) => (b.length > 0 ? b : a)")), NO_OP, kept],
  "state-schema-and-a-helper": [
    `import { union } from "./helpers.js";
     const nothing = () => ({ links: [] });
     ${graph(
       after(`(s) => new Command({ update: s.pick ? {} : nothing() })`),
       `new StateSchema({ pick: z.string().optional(), links: new ReducedValue(z.array(z.string()).default(() => []), { reducer: union }) })`,
     )}`,
    NO_OP,
    kept,
  ],
  "said-to-clear": [
    graph(
      after(`(s) => {\nif (s.pick) return { links: [s.pick] };\nreturn {\n// Clear what was found.\nlinks: [] }; }`),
      UNION,
    ),
    NO_OP,
    kept,
  ],
  "reset-for-each-turn": [
    turns("// reset", "{ checkpointer: new MemorySaver() }"),
    NO_OP,
    async (run) => {
      await run.invoke({ text: "x" }, thread);
      expect((await run.invoke({ text: "y" }, thread)).links).toEqual(["x", "y"]);
    },
  ],
  filtered: [graph(after(`(s) => ({ links: s.links.filter((link) => link !== "x") })`), UNION), NO_OP, kept],
  "messages-trimmed": [chat(`(s) => ({ messages: s.messages.slice(-1) })`), NO_OP, keepsBoth],
  "messages-cleared": [chat(`() => ({ messages: [] }) // clear the history\n`), NO_OP, keepsBoth],

  "reducer-that-resets": [
    graph(after(ON_ONE_PATH), links("(a, b) => (b.length === 0 ? [] : [...new Set([...a, ...b])])")),
    [],
    cleared,
  ],
  "reducer-that-replaces": [graph(after(ON_ONE_PATH), links("(a, b) => [...new Set(b ?? a)]")), [], cleared],
  "reducer-that-picks": [
    graph(after(ON_ONE_PATH), links("(a, b) => a.filter((one) => new Set(b).has(one))")),
    [],
    gives({ links: [] }, { links: ["x"] }),
  ],
  overwritten: [graph(after(`() => ({ links: new Overwrite([]) })`), UNION), [], cleared],
  "nothing-found": [graph(after(`(s) => ({ links: s.pick ? [s.pick] : [] })`), UNION), [], kept],
  "said-not-to-clear": [
    graph(
      after(`(s) => {\nif (s.pick) return { links: [s.pick] };\nreturn { links: [] }; // this does not clear them\n}`),
      UNION,
    ),
    [],
    kept,
  ],
  "reset-with-no-thread": [turns("// reset", ""), [], gives({ links: ["x"] }, { text: "x" })],
  "filtered-and-replaced": [
    graph(after(`(s) => ({ links: s.links.filter((link) => link !== "x") })`), links("(_, b) => b")),
    [],
    cleared,
  ],
  "messages-left-alone": [chat(`(s) => (s.messages.length > 9 ? {} : { messages: [] })`), [], keepsBoth],
  "messages-removed": [
    `import { RemoveMessage } from "@langchain/core/messages";
     ${chat(`(s) => ({ messages: s.messages.slice(0, -1).map(({ id }) => new RemoveMessage({ id })) })`)}`,
    [],
    gives({ messages: [{ content: "y" }] }, { messages: ["x", "y"] }),
  ],
};

await testCases(cases, {
  helpers: `export function union(old, fresh) {
    const all = [...old];
    for (const one of fresh) if (!all.includes(one)) all.push(one);
    return all;
  }`,
});
