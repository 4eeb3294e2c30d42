// expect: ok
// bounds: steps=6 ocr=3
// Every failure goes through a node that counts it, and the third ends the run.
import { END, state, sum, value } from "graphc";

const S = state({
  scan: value<string>(),
  text: value(""),
  failures: sum(),
  lastError: value(""),
}).context<{
  ocr: (scan: string, signal: AbortSignal) => Promise<string>;
}>();

export default S.graph({
  input: ["scan"],
  start: "ocr",
  nodes: {
    ocr: {
      run: async (s, { context, signal }) => ({ text: await context.ocr(s.scan, signal) }),
      timeout: 20_000,
      onError: "recover",
    },
    recover: (_s, run) => ({ failures: 1, lastError: String(run.error) }),
  },
  edges: { ocr: END, recover: (s) => (s.failures < 3 ? "ocr" : END) },
});
