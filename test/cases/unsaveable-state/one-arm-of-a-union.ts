// expect: unsaveable-state warning
// says: an instance of Error at error
import { END, state, value } from "graphc";

const S = state({ held: value<{ ok: true } | { error: Error } | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
