// expect: ok
import { END, state, value } from "graphc";

const S = state({
  held: value<{ at: Readonly<Date>; bytes: Readonly<Uint8Array>; by: Readonly<Map<string, number>> } | undefined>(),
});

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
