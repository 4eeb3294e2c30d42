// A test may build a faulty graph in order to assert what LangGraph does with it.
import type { Span } from "../../../graph/graph.js";
import type { Doubt, Scene } from "./scene.js";

const TEST_PATH = /[._-](test|spec)\.\w+$|[\\/](__tests__|tests?)[\\/]/;
const DECLARES_TEST = /^\s*(await )?(Deno\.)?(it|test)(\.\w+)*\s*[(`]/m;

/** A finding in the code that a test imports stands, since that code is not the test's own. */
export function doubtOfTest({ builder, graph }: Scene, { file }: Span): Doubt {
  const { fileName, text } = builder.site.getSourceFile();
  return file === graph.span.file && TEST_PATH.test(fileName) && DECLARES_TEST.test(text)
    ? "a test builds this graph, and may be there to show just this"
    : undefined;
}
