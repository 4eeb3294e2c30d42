// expect: ok
// calls: 4 budget=4
import { END, state, sum } from "graphc";

const S = state({ laps: sum() }).context<{ ask(): Promise<number> }>();

const inner = S.graph({
  budget: { tokens: 1000 },
  start: "cost",
  nodes: { cost: () => {} },
  edges: { cost: END },
});

export default S.graph({
  budget: { calls: 4, tokens: 5000, usd: Number(process.env.USD), per: "thread", tokensPerCall: 100 },
  start: "budget",
  nodes: {
    budget: {
      calls: 2,
      async run(_s, run) {
        await run.spend(
          "m",
          () => run.context.ask(),
          (tokens) => ({ inputTokens: tokens, outputTokens: 0 }),
        );
        await run.context.ask();
        return { laps: 1 };
      },
    },
    meter: { graph: inner },
  },
  edges: { budget: (s, run) => (s.laps >= 3 || run.usage.calls > 3 ? "meter" : "budget"), meter: END },
});
