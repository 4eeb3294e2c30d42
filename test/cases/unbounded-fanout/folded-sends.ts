// expect: ok
// bounds: steps=1 work=9
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

export default S.graph({
  start: (_s, run) =>
    run.context.list().reduce<ReturnType<typeof send<"work", string>>[]>((all, id) => [...all, send("work", id)], []),
  nodes: { work: { each: (id: string) => ({ log: [id] }), limit: 9 } },
  edges: { work: END },
});
