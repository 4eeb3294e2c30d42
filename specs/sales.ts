// A seller and a wary householder, from one factory, take turns until the seller says FINISH.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import { END, state, value, type NodeFunction } from "graphc";
import { messages } from "graphc/langchain";

type Context = { model: BaseChatModel };
const Sale = state({ product: value("a water filter"), messages: messages() }).context<Context>();

/** To each peer, its own lines are a model's and the other's are a person's. */
function peer(name: string, role: string): NodeFunction<typeof Sale.fields, Context> {
  return async (s, { context }) => {
    const talk = s.messages.map((line) =>
      line.name === name ? new AIMessage(line.text) : new HumanMessage(line.text),
    );
    const scene = new HumanMessage(`The door opens. On offer is ${s.product}.`);
    const reply = await context.model.invoke([new SystemMessage(role), scene, ...talk]);
    return { messages: new AIMessage({ ...(reply.id && { id: reply.id }), name, content: reply.text }) };
  };
}

export default Sale.graph({
  input: ["product"],
  start: "seller",
  nodes: {
    seller: {
      limit: { max: 8, else: END },
      run: peer(
        "seller",
        "You are a seller at a door. Be brief and honest. Once it is settled either way, end with FINISH.",
      ),
    },
    householder: peer(
      "householder",
      "You are a householder who distrusts doorstep offers. Reply in a sentence or two.",
    ),
  },
  edges: {
    seller: (s) => (s.messages.at(-1)?.text.includes("FINISH") ? END : "householder"),
    householder: "seller",
  },
});
