// expect: unsaveable-state warning
// says: an instance of RegExp
import { END, state, value } from "graphc";

const S = state({ held: value<Record<string, { rule: RegExp }> | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
