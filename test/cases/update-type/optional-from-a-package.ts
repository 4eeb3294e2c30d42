// expect: update-type
import { END, state, value } from "graphc";

const S = state({ text: value("") });

declare function load(): Promise<{ text?: string }>;

export default S.graph({
  start: "work",
  nodes: { work: async () => ({ text: (await load()).text }) },
  edges: { work: END },
});
