// expect: state-mutation
// `setDate` moves the Date that the state holds.
import { END, state, value } from "graphc";

const S = state({ invoice: value<{ id: string; due: Date }>(), letter: value("") }).context<{
  llm: (p: string) => Promise<string>;
}>();

const addDays = (from: Date, days: number) => new Date(from.setDate(from.getDate() + days));

export default S.graph({
  input: ["invoice"],
  output: ["letter"],
  start: "remind",
  nodes: {
    remind: async ({ invoice }, { context }) => {
      const deadline = addDays(invoice.due, 14);
      return {
        letter: await context.llm(`Ask for payment of ${invoice.id} by ${deadline.toDateString()}`),
      };
    },
  },
  edges: { remind: END },
});
