// expect: ok
// Each lap asks a person through a helper, and the model's proposal is kept by run.once.
import { append, END, goto, state, value, type RunOf } from "graphc";

const S = state({
  receipt: value<string>(),
  category: value(""),
  rejected: append<string>(),
}).context<{
  categorize: (receipt: string, not: readonly string[]) => Promise<string>;
}>();

function confirm(run: RunOf<typeof S>, question: string): boolean {
  return run.interrupt<string>(question).trim().toLowerCase() === "yes";
}

export default S.graph({
  input: ["receipt"],
  start: "propose",
  nodes: {
    propose: async (s, run) => {
      const guess = await run.once("guess", () => run.context.categorize(s.receipt, s.rejected));
      return confirm(run, `File under ${guess}?`)
        ? goto(END, { category: guess })
        : goto("propose", { rejected: [guess] });
    },
  },
  edges: {},
});
