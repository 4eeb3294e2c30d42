// expect: ok
import { END, state, value } from "graphc";

const S = state({ n: value(0), t: value("") }).context<{ f(): Partial<{ n: number; t: string }> }>();
export default S.graph({ start: "a", nodes: { a: (s, r) => ({ n: s.n + 1, ...r.context.f() }) }, edges: { a: END } });
