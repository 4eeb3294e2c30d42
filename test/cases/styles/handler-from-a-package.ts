// expect: ok
import { END, state, value } from "graphc";

const S = state({ text: value("") }).context<{ ask: () => Promise<string> }>();

declare const make: () => (text: string) => { text: string };
const parser = make();

export default S.graph({
  start: "work",
  nodes: { work: (_s, run) => run.context.ask().then(parser) },
  edges: { work: END },
});
