export const DSL = 'import { END, goto, send, state, sum, value } from "graphc";\n';

/** Few types to load, so that a project opens quickly. */
export const TSCONFIG = JSON.stringify({
  compilerOptions: { module: "nodenext", lib: ["es2023"], types: [], strict: true },
});

export const LOOP = `${DSL}
export default state({ laps: sum() }).graph({
  start: "write",
  nodes: {
    write: () => ({ laps: 1 }),
    review: () => {},
  },
  edges: {
    write: "review",
    review: (s) => (s.laps >= 3 ? END : "write"),
  },
});
`;

export const ENDLESS = LOOP.replace("s.laps >= 3", "Math.random() > 0.5");
export const MISSPELT = LOOP.replace('write: "review"', 'write: "reviw"');

/** `LOOP`, with its test in a helper. */
export const USER = `import { isDone } from "../lib/done.js";\n${LOOP.replace("s.laps >= 3", "isDone(s.laps)")}`;
export const DONE = "export const isDone = (laps: number) => laps >= 3;\n";
export const NEVER_DONE = "export const isDone = (laps: number) => Math.random() > 0.5;\n";
