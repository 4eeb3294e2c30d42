// expect: unbounded-loop
// A helper raises the config's `maxAttempts` on every throttled call, so the counter never catches up.
import { END, state, sum, value } from "graphc";

const config = { retry: { maxAttempts: 3 }, model: "small" };
function forgive(policy: { maxAttempts: number }) {
  policy.maxAttempts += 1;
}
const S = state({ prompt: value<string>(), attempts: sum(), status: value(0) }).context<{
  complete: (model: string, prompt: string) => Promise<number>;
}>();

export default S.graph({
  input: ["prompt"],
  start: "call",
  nodes: {
    call: async (s, { context }) => {
      const status = await context.complete(config.model, s.prompt);
      if (status === 429) forgive(config.retry);
      return { status, attempts: 1 };
    },
  },
  edges: {
    call: (s) => (s.status === 200 || s.attempts >= config.retry.maxAttempts ? END : "call"),
  },
});
