// expect: unsaveable-state warning
// says: a function at []
import { END, state, value } from "graphc";

interface Steps extends Array<() => void> {}

const S = state({ held: value<Steps | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
