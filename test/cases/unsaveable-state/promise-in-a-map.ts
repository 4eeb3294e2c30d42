// expect: unsaveable-state warning
// says: an instance of Promise
import { END, state, value } from "graphc";

const S = state({ held: value<Map<string, Promise<number>> | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
