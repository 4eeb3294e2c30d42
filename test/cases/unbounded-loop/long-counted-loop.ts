// expect: ok
// bounds: steps=3
import { END, state, sum, value, type UpdateOf } from "graphc";

const S = state({ n: sum(), text: value("") }).context<{ ok: () => boolean }>();

export default S.graph({
  start: "work",
  nodes: {
    work: (s, run): UpdateOf<typeof S> => {
      let score = 0;
      const seen = [];
      for (let i = 0; i < 50; i++)
        for (let j = 0; j < 50; j++) {
          if (run.context.ok()) score += j;
          if (s.text[i] === s.text[j]) seen.push(i);
        }
      return { text: `${score} ${seen.length}`, n: 1 };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
