// expect: ok
// bounds: steps=4 shorten=4
// A static policy stops the loop after four cuts, and the fallback over models is inside one visit.
import { END, state, sum, value } from "graphc";

class Policy {
  static readonly MAX_CUTS = 4;
  static shouldStop(cuts: number, text: string) {
    return cuts >= Policy.MAX_CUTS || text.length <= 280;
  }
}
type Model = { complete(prompt: string): Promise<string> };
const S = state({ text: value<string>(), cuts: sum() }).context<{ models: Model[] }>();

async function firstThatWorks(models: Model[], prompt: string) {
  const errors: unknown[] = [];
  for (const model of models) {
    try {
      return await model.complete(prompt);
    } catch (e) {
      errors.push(e);
    }
  }
  throw new AggregateError(errors, "every model failed");
}

export default S.graph({
  input: ["text"],
  start: "shorten",
  nodes: {
    shorten: async (s, r) => ({
      text: await firstThatWorks(r.context.models, `Shorten: ${s.text}`),
      cuts: 1,
    }),
  },
  edges: { shorten: (s) => (Policy.shouldStop(s.cuts, s.text) ? END : "shorten") },
});
