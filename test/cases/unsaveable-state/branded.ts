// expect: ok
import { END, state, value } from "graphc";

declare const brand: unique symbol;
type Id = string & { [brand]: true };

const S = state({ held: value<Id | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
