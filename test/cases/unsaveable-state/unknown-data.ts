// expect: ok
import { END, state, value } from "graphc";

const S = state({ held: value<Record<string, unknown> | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
