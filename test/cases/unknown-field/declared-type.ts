// expect: unknown-field
import { END, state, value } from "graphc";

const S = state({ text: value("") });

declare function load(): Promise<{ text: string; usage: number }>;

export default S.graph({
  start: "work",
  nodes: { work: () => load() },
  edges: { work: END },
});
