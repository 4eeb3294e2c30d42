// expect: ok
import { END, state, value } from "graphc";

enum Mood {
  Good = "good",
  Bad = "bad",
}
const S = state({ mood: value<Mood>(Mood.Good) });
export default S.graph({ start: "a", nodes: { a: () => ({ mood: Mood.Bad }) }, edges: { a: END } });
