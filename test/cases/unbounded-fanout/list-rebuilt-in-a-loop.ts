// expect: ok
// bounds: steps=1 work=9
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() }).context<{ list: () => string[] }>();

type Send<N extends string, P> = ReturnType<typeof send<N, P>>;

export default S.graph({
  start: (_s, run) => {
    let sends: Send<"work", string>[] = [];
    for (const id of run.context.list()) sends = [...sends, send("work", id)];
    return sends;
  },
  nodes: { work: { each: (id: string) => ({ log: [id] }), limit: 9 } },
  edges: { work: END },
});
