// expect: unbounded-loop
// A throw loses the node's count, and `onError` leads back to it.
import { END, state, sum, value } from "graphc";

const S = state({ scan: value<string>(), text: value(""), attempts: sum() }).context<{
  ocr: (scan: string) => Promise<string>;
  sharpen: (scan: string) => Promise<string>;
}>();

export default S.graph({
  input: ["scan"],
  start: "ocr",
  nodes: {
    ocr: {
      run: async (s, r) => ({ text: await r.context.ocr(s.scan), attempts: 1 }),
      onError: "sharpen",
    },
    sharpen: async (s, r) => ({ scan: await r.context.sharpen(s.scan) }),
  },
  edges: {
    ocr: (s) => (s.text ? END : "sharpen"),
    sharpen: (s) => (s.attempts >= 3 ? END : "ocr"),
  },
});
