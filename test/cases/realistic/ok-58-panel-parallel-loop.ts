// expect: ok
// bounds: revise=2
// Two reviewers run side by side on each lap, and the editor revises at most twice.
import { append, END, overwrite, state, sum, value } from "graphc";

const S = state({
  paper: value<string>(),
  objections: append<string>(),
  revisions: sum(),
}).context<{
  review: (angle: string, paper: string) => Promise<string[]>;
  revise: (paper: string, notes: string) => Promise<string>;
}>();
const reviewer = (angle: string) => S.node(async (s, r) => ({ objections: await r.context.review(angle, s.paper) }));

export default S.graph({
  input: ["paper"],
  start: ["method", "style"],
  nodes: {
    method: reviewer("method"),
    style: reviewer("style"),
    editor: { join: true, run: (s, r) => r.emit({ open: s.objections.length }) },
    revise: async (s, r) => ({
      paper: await r.context.revise(s.paper, s.objections.join("\n")),
      objections: overwrite([]),
      revisions: 1,
    }),
  },
  edges: {
    method: "editor",
    style: "editor",
    editor: (s) => (s.objections.length > 0 && s.revisions < 2 ? "revise" : END),
    revise: ["method", "style"],
  },
});
