// expect: ok
// bounds: steps=3
import { END, state, sum } from "graphc";

const shown = (_: undefined, context: ClassFieldDecoratorContext) => {
  console.log(context.name);
};
class Pace {
  @shown step = 1;
}
const pace = new Pace();

export default state({ n: sum() }).graph({
  start: "work",
  nodes: { work: () => ({ n: pace.step }) },
  edges: { work: (s) => (s.n < 3 ? "work" : END) },
});
