// expect: unknown-field
import { END, state, value } from "graphc";

const S = state({ text: value("") });

declare function load(): Promise<{ id: string }>;

export default S.graph({
  start: "work",
  nodes: {
    work: async () => {
      const reply = await load();
      return { ...reply, text: "a" };
    },
  },
  edges: { work: END },
});
