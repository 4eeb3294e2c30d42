// expect: ok
// bounds: steps=3
import { END, state, sum, value, type UpdateOf } from "graphc";

const S = state({ n: sum(), text: value("") }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (_s, run) => {
      let text = "";
      for (let i = 0; i < 20; i++)
        for (let j = 0; j < 20; j++) for (let k = 0; k < 20; k++) if (run.context.ok()) text += k;
      return { text, n: 1 } as UpdateOf<typeof S>;
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
