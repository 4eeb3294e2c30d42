// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") });

declare function load(): Promise<{ text: string; usage: number }>;

export default S.graph({
  start: "work",
  nodes: {
    work: async () => {
      const { usage, ...rest } = await load();
      console.log(usage);
      return rest;
    },
  },
  edges: { work: END },
});
