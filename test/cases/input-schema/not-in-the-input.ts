// expect: type-error error
// says: add it to `input`
import { END, state, value } from "graphc";
import { z } from "zod";

export default state({ n: value(0), mode: value<"a" | "b">("a") }).graph({
  input: ["mode"],
  inputSchema: z.object({ n: z.number().default(1) }),
  start: "work",
  nodes: { work: () => {} },
  edges: { work: END },
});
