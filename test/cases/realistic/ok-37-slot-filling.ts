// expect: ok
// Every lap goes through the node that asks the customer.
import { END, merge, state, value } from "graphc";

type Form = { name: string; date: string; guests: string };
const REQUIRED = ["name", "date", "guests"] as const;
const missing = (form: Partial<Form>) => REQUIRED.filter((key) => !form[key]);
const S = state({
  utterance: value<string>(),
  form: merge<Form>(),
  confirmation: value(""),
}).context<{
  extract: (text: string) => Promise<Partial<Form>>;
  reserve: (json: string) => Promise<string>;
}>();

export default S.graph({
  input: ["utterance"],
  start: "extract",
  nodes: {
    extract: async (s, run) => ({ form: await run.context.extract(s.utterance) }),
    ask: (s, run) => ({
      utterance: run.interrupt<string>(`Please tell me: ${missing(s.form).join(", ")}`),
    }),
    reserve: async (s, run) => ({
      confirmation: await run.context.reserve(JSON.stringify(s.form)),
    }),
  },
  edges: {
    extract: (s) => (missing(s.form).length ? "ask" : "reserve"),
    ask: "extract",
    reserve: END,
  },
});
