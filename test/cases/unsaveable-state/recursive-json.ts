// expect: ok
import { END, state, value } from "graphc";

type Json = null | string | number | JsonList | { [key: string]: Json };
interface JsonList extends Array<Json> {}

const S = state({ held: value<Json | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
