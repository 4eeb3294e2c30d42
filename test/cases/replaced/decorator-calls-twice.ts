// expect: ok
// calls: 2
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state } from "graphc";

type Ask = (model: BaseChatModel) => Promise<unknown>;
const twice =
  (ask: Ask, _context: ClassMethodDecoratorContext): Ask =>
  async (model) => {
    await ask(model);
    return ask(model);
  };
class Writer {
  @twice async ask(model: BaseChatModel): Promise<unknown> {
    return model.invoke("Write.");
  }
}

export default state({})
  .context<{ model: BaseChatModel }>()
  .graph({
    start: "work",
    nodes: {
      work: async (_s, { context }) => {
        await new Writer().ask(context.model);
      },
    },
    edges: { work: END },
  });
