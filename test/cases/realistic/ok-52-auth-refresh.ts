// expect: ok
// The token is refreshed at most once and server errors are retried at most twice.
import { END, state, value } from "graphc";

const S = state({
  path: value<string>(),
  token: value(""),
  code: value(0),
  refreshed: value(false),
  retries: value(0),
}).context<{
  get: (path: string, token: string) => Promise<number>;
  login: () => Promise<string>;
}>();

export default S.graph({
  input: ["path"],
  start: "request",
  nodes: {
    request: async (s, { context }) => ({ code: await context.get(s.path, s.token) }),
    refresh: async (_s, { context }) => ({ token: await context.login(), refreshed: true }),
    again: (s) => ({ retries: s.retries + 1 }),
  },
  edges: {
    request: (s) => {
      switch (s.code) {
        case 401:
          return s.refreshed ? END : "refresh";
        case 502:
        case 503:
          return s.retries < 2 ? "again" : END;
        default:
          return END;
      }
    },
    refresh: "request",
    again: "request",
  },
});
