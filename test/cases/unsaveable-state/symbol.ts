// expect: unsaveable-state warning
// says: a symbol at id
import { END, state, value } from "graphc";

const S = state({ held: value<{ id: symbol } | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
