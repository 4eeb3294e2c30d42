// expect: ok
// bounds: steps=1 work=3
import { append, END, send, state } from "graphc";

const S = state({ log: append<string>() });

export default S.graph({
  start: () => {
    const sends = [];
    for (let i = 0; i < 3; i++) sends.push(send("work", `try ${i}`));
    return sends;
  },
  nodes: { work: { each: (id: string) => ({ log: [id] }), limit: 9 } },
  edges: { work: END },
});
