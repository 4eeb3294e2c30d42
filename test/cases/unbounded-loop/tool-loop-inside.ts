// expect: ok
// bounds: steps=3
import { append, END, state, sum, type UpdateOf } from "graphc";

const S = state({ n: sum(), log: append<string>() }).context<{
  ok: () => boolean;
  ask: () => Promise<string>;
  list: () => string[];
}>();

export default S.graph({
  start: "work",
  nodes: {
    work: async (s, run): Promise<UpdateOf<typeof S>> => {
      let history = [...s.log];
      const added: string[] = [];
      while (true) {
        const reply = await run.context.ask();
        history = [...history, reply];
        added.push(reply);
        if (run.context.ok()) break;
        for (const call of run.context.list()) {
          try {
            history = history.concat(await run.context.ask());
          } catch (error) {
            history = [...history, `${call}: ${String(error)}`];
          }
        }
      }
      return { n: 1, log: added };
    },
  },
  edges: { work: (s) => (s.n >= 3 ? END : "work") },
});
