// expect: ok
import { END, state, value } from "graphc";

const S = state({
  held: value<
    { at: Date; n: bigint; seen: ReadonlySet<string>; by: Map<string, Float32Array>; raw: ArrayBuffer } | undefined
  >(),
});

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
