// expect: ok
// bounds: steps=3
import { END, state, value } from "graphc";

const S = state({ n: value(0) });

const bump =
  <K extends "n">(key: K) =>
  (s: Record<K, number>) => ({ [key]: s[key] + 1 });

export default S.graph({
  start: "work",
  nodes: { work: bump("n") },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
