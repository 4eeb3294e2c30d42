// expect: unsaveable-state warning
// says: an instance of Cart
import { END, state, value } from "graphc";

class Cart {
  items: string[] = [];
}

const S = state({ held: value<Cart[] | undefined>() });

export default S.graph({ start: "work", nodes: { work: () => {} }, edges: { work: END } });
