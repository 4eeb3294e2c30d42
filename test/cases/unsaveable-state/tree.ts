// expect: ok
import { END, state, value } from "graphc";

interface Tree {
  label: string;
  children: Tree[];
}

const S = state({ held: value<Tree | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
