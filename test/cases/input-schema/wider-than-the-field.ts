// expect: update-type warning
import { END, state, value } from "graphc";
import { z } from "zod";

export default state({ n: value(0), mode: value<"a" | "b">("a") }).graph({
  inputSchema: z.object({ mode: z.string() }),
  start: "work",
  nodes: { work: () => {} },
  edges: { work: END },
});
