// expect: ok
import { END, state, value } from "graphc";

enum Level {
  Low,
  High,
}

const S = state({ held: value<[Level, ...string[]] | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
