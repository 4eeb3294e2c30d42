// A supervisor hands work to two agents from one factory, and answers when it has what it needs.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { tool } from "@langchain/core/tools";
import { END, state, type AnySpec } from "graphc";
import { hasToolCalls, messages, stateTool, toolAgent, toolNode, type StateTool, type Tool } from "graphc/langchain";
import { z } from "zod";
import { weather } from "./support/weather.js";

type Context = { model: BaseChatModel };
const Desk = state({ messages: messages() }).context<Context>();

const fahrenheit = tool(({ celsius }) => `${celsius} °C is ${(celsius * 9) / 5 + 32} °F`, {
  name: "fahrenheit",
  description: "Turns degrees Celsius into Fahrenheit",
  schema: z.object({ celsius: z.number() }),
});

function agent(role: string, tools: Tool[]): AnySpec<Context> {
  return toolAgent(Desk, { prompt: `You are the ${role}. Do your part with your tools, and report.`, tools, limit: 4 });
}

function handOff<const To extends string>(to: To, description: string): StateTool<typeof Desk.fields, Context, To> {
  return stateTool(Desk, { name: `ask_${to}`, description, schema: z.object({}) }, () => ({
    content: `Over to the ${to}.`,
    goto: to,
  }));
}

const handOffs = [handOff("forecaster", "Looks up the weather"), handOff("converter", "Converts temperatures")];
const PROMPT =
  "You are the supervisor. Ask one colleague at a time, and answer the user once you have all that you need.";

export default Desk.graph({
  // The limits alone allow 25 model calls. The budget holds for the supervisor and its agents together.
  budget: { calls: 15 },
  start: "supervisor",
  nodes: {
    supervisor: {
      limit: 5,
      run: async (s, { context }) => ({
        messages: await context.model.bindTools!(handOffs).invoke([
          ["system", PROMPT],
          ...s.messages,
          ["user", "Go on."],
        ]),
      }),
    },
    handOff: toolNode(handOffs),
    forecaster: { graph: agent("forecaster", [weather]) },
    converter: { graph: agent("converter", [fahrenheit]) },
  },
  edges: {
    supervisor: (s) => (hasToolCalls(s.messages) ? "handOff" : END),
    handOff: "supervisor",
    forecaster: "supervisor",
    converter: "supervisor",
  },
});
