// expect: unsaveable-state warning
// says: a function at onDone
import { END, state, value } from "graphc";

const S = state({ held: value<{ onDone: () => void } | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
