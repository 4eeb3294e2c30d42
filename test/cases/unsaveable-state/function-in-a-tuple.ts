// expect: unsaveable-state warning
// says: a function
import { END, state, value } from "graphc";

const S = state({ held: value<[string, () => void] | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
