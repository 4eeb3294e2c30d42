// expect: foreign-interrupt warning
import {} from "graphc";
import { toolAgent } from "graphc/langchain";
import { z } from "zod";
import { tool } from "@langchain/core/tools";
import { interrupt } from "@langchain/langgraph";

const confirm = (text: string) => interrupt<string, boolean>(text);
const refund = tool(() => (confirm("Refund?") ? "done" : "refused"), {
  name: "refund",
  description: "Refunds.",
  schema: z.object({}),
});
export default toolAgent({ tools: [refund], limit: 3 });
