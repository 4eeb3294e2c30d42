// expect: ok
// bounds: steps=3
import { END, state, sum, value } from "graphc";

type Handler = () => { n: number };
class Registry {
  private readonly all = new Map<string, Handler>();
  put(name: string, handler: Handler) {
    this.all.set(name, handler);
  }
  run(name: string) {
    return this.all.get(name)!();
  }
}
const registry = new Registry();
registry.put("a", () => ({ n: 1 }));
export default state({ kind: value(""), n: sum() }).graph({
  input: ["kind"],
  start: "work",
  nodes: { work: (s) => registry.run(s.kind) },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
