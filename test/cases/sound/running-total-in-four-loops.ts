// expect: ok
// bounds: steps=2
// A total with hundreds of possible values costs no precision outside its loops: "text" is not taken to be read.
import { END, goto, state, value } from "graphc";

const S = state({ text: value<string>(), out: value(0) }).context<{ size: number; skip: () => boolean }>();

export default S.graph({
  input: [],
  start: "score",
  nodes: {
    score: (_, { context }) => {
      if (context.skip()) return goto(END, {});
      let total = 0;
      rows: for (let a = 0; a < 5; a++)
        for (let b = 0; b < 5; b++)
          for (let c = 0; c < context.size; c++)
            for (let d = 0; d < context.size; d++) {
              if (a === b) continue;
              if (total > 40) break rows;
              total += a * d + 1;
            }
      return { out: total };
    },
    write: () => ({ text: "done" }),
  },
  edges: { score: "write", write: END },
});
