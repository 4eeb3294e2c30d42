// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

const waiting: ((update: { text: string }) => void)[] = [];

export default S.graph({
  start: "work",
  nodes: {
    work: () =>
      new Promise<{ text: string }>((resolve) => {
        waiting.push(resolve);
      }),
  },
  edges: { work: END },
});
