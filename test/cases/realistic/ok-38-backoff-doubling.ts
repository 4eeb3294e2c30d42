// expect: ok
// bounds: steps=10 post=5
// The delay is reset to 1 and doubles until it reaches 16.
import { END, state, value } from "graphc";

const S = state({ payload: value<string>(), delay: value(1), status: value(0) }).context<{
  post: (body: string) => Promise<number>;
  sleep: (seconds: number) => Promise<void>;
}>();

export default S.graph({
  input: ["payload"],
  start: "prepare",
  nodes: {
    prepare: () => ({ delay: 1 }),
    post: async (s, { context }) => ({ status: await context.post(s.payload) }),
    wait: async (s, { context }) => {
      await context.sleep(s.delay);
      return { delay: s.delay * 2 };
    },
  },
  edges: {
    prepare: "post",
    post: (s) => (s.status === 429 && s.delay < 16 ? "wait" : END),
    wait: "post",
  },
});
