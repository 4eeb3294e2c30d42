// Specs whose work comes from the context, so that one build serves many tests.
const HEAD = `import type { LanguageModel, ToolSet } from "ai";
  import type { Run } from "graphc";
  import { hasToolCalls, inRun, messages, toolAgent, toolNode, type MessagesWrite } from "graphc/ai";
  type Work = (run: Run, s: unknown, child: () => Promise<unknown>) => Promise<{ messages?: MessagesWrite }>;
  const S = state({ messages: messages() }).context<{
    model: LanguageModel; tools: ToolSet; work: Work; route: (run: Run) => Promise<void>;
  }>();\n`;

export const SPECS = {
  agent: `${HEAD} export default toolAgent(S, {
    tools: (run) => run.context.tools ?? {}, prompt: "Be brief.", limit: 5, retry: { attempts: 2, delay: 1 },
  });`,
  wrapped: `${HEAD} export default toolAgent(S, { tools: {}, model: (run) => inRun(run, run.context.model), limit: 1 });`,
  node: `${HEAD} const child = toolAgent(S, { tools: {}, limit: 1, budget: { calls: 0 } });
    export default S.graph({
      start: "work",
      nodes: { work: (s, run) => run.context.work(run, s, () => run.call(child, { messages: "hi" })) },
      edges: { work: async (_s, run) => { await run.context.route?.(run); return END; } },
    });`,
  ruled: `${HEAD} const child = state({ note: value("false") }).graph({
      start: "pay", nodes: { pay: () => {} }, edges: { pay: END }, rules: { pay: { when: (s) => JSON.parse(s.note) } },
    });
    export default S.graph({
      start: "work",
      nodes: { work: (s, run) => run.context.work(run, s, () => run.call(child, {})) },
      edges: { work: END },
    });`,
  loop: `${HEAD} export default S.graph({
      start: "model",
      nodes: {
        model: { run: (s, run) => run.context.work(run, s, async () => {}), limit: 5, retry: { attempts: 2, delay: 1 } },
        tools: toolNode((run: Run<{ tools: ToolSet }>) => run.context.tools),
      },
      edges: { model: (s) => (hasToolCalls(s.messages) ? "tools" : END), tools: "model" },
    });`,
};
