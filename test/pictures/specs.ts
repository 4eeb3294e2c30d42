// The specs that the tests of pictures share.

export const NAMES = [
  'say "hi"',
  "<script>alert(1)</script>",
  "<b>a</b> & b",
  "&amp;",
  "&",
  "#35;",
  "end",
  "a --> b",
  "two\nlines",
  "two\\nlines",
  "back\\",
  "\\N \\G",
  "`code` **bold** _it_",
  "$$x^2$$",
  "fa:fa-car",
  "%%{init: {}}%%",
  "direction LR",
  "1. item",
  "a|b]) ;",
  "style a:#f00;",
  "검토자",
  "👩‍💻 go",
  "bell\u0007\u0000\u001b[0m",
  "half\ud800\uffff",
  "\u202eevil",
  "a b",
  "a_b",
  "a-b",
  " a b",
  "n1",
  "constructor",
];

const quoted = NAMES.map((name) => JSON.stringify(name));

export const SPECS = {
  names: `export default state({ n: sum() }).graph({
    start: { route: (): string => String(Math.random()), to: { ${quoted.map((name) => `${name}: ${name}`).join(", ")} } },
    nodes: { ${quoted.map((name) => `${name}: () => {}`).join(", ")} },
    edges: { ${quoted.map((name) => `${name}: END`).join(", ")} },
  });`,

  child: `export default state({ drafts: sum() }).graph({
    start: "draft",
    nodes: { draft: () => ({ drafts: 1 }), polish: { limit: { max: 2, else: END }, run: () => {} } },
    edges: { draft: "polish", polish: () => (Math.random() < 0.5 ? "draft" : END) },
  });`,

  team: `import child from "./child.js";
  export default state({ topics: value<string[]>([]), notes: append<string>(), rounds: sum(), mode: value<"fast" | "deep">("deep") }).graph({
    input: ["topics", "mode"],
    start: "plan",
    nodes: {
      plan: () => ({ rounds: 1 }),
      search: { limit: 20, each: (topic: string) => ({ notes: [topic] }) },
      ask: { retry: { attempts: 3 }, onError: "giveUp", run: () => ({ notes: ["expert"] }) },
      gather: { join: true, run: () => {} },
      write: { graph: child, limit: { max: 2, else: "approve" } },
      check: async (s, run) => { await run.call(child, {}); if (s.mode === "fast") return goto(END); },
      approve: (_s, run) => { run.interrupt<boolean>("Publish?"); },
      giveUp: () => {},
    },
    edges: {
      plan: (s) => [...s.topics.map((topic) => send("search", topic)), "ask"],
      search: "gather",
      ask: "gather",
      gather: (s) => (s.rounds < 3 && s.notes.length < 5 ? "plan" : "write"),
      write: { route: () => (Math.random() < 0.5 ? "again" : "good"), to: { again: "write", good: "check" } },
      check: "approve",
      approve: END,
      giveUp: END,
    },
  });`,

  faulty: `export default state({ best: value(0), loops: sum() }).graph({
    start: ["left", "right"],
    nodes: {
      left: () => ({ best: 1 }),
      right: () => ({ best: 2 }),
      agent: () => {},
      tools: () => {},
      report: () => {},
      forgotten: () => {},
    },
    edges: {
      left: "agent",
      right: "reprot",
      agent: () => (Math.random() < 0.5 ? "tools" : END),
      tools: "agent",
      report: END,
      forgotten: END,
    },
  });`,

  nested: `import faulty from "./faulty.js";
  export default state({ n: sum() }).graph({
    start: "agent",
    nodes: { agent: () => {}, tools: { graph: faulty } },
    edges: { agent: "tools", tools: END },
  });`,

  mistyped: `const wrong: number = "one";
  export default state({ n: sum() }).graph({ start: "a", nodes: { a: () => ({ n: wrong }) }, edges: { a: END } });`,

  unsure: `export default state({ n: sum(), hint: value("") }).graph({
    input: ["hint"],
    start: "a",
    nodes: { a: () => ({ n: 1 }) },
    edges: { a: (s) => (s.n >= 3 || s.hint.includes("stop") ? END : "a") },
  });`,
};
