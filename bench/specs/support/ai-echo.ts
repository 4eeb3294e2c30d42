import { tool } from "ai";
import { z } from "zod";

export const echo = tool({
  description: "Says a text back",
  inputSchema: z.object({ text: z.string() }),
  execute: async ({ text }) => text,
});
