// A shell that takes plain language. It really runs what the model writes, so a person approves each command first.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { END, state, value } from "graphc";
import { hasToolCalls, messages, stateTool, toolNode } from "graphc/langchain";
import { z } from "zod";
import { runProgram } from "./support/commands.js";

const Shell = state({ messages: messages(), approved: value(false) }).context<{
  model: BaseChatModel;
  /** `false` runs every command unasked. */
  askFirst?: boolean;
  cwd?: string;
  seconds?: number;
}>();

const PROMPT =
  "You work a POSIX shell for the user. Run the fewest commands that do the job, then say what came of it.";

const TOOL = { name: "shell", description: "Runs one command with sh", schema: z.object({ command: z.string() }) };

const shell = stateTool(Shell, TOOL, async ({ command }, _s, { context: { cwd, seconds = 30 }, signal }) => {
  return (await runProgram("sh", ["-c", command], { seconds, characters: 4000, cwd, signal })).report;
});

const refused = stateTool(Shell, TOOL, () => "The user did not allow one of these commands, so none has run.");

export default Shell.graph({
  input: ["messages"],
  output: ["messages"],
  start: "Agent",
  nodes: {
    Agent: {
      limit: 10,
      run: async (s, { context }) => ({
        messages: await context.model.bindTools!([shell]).invoke([["system", PROMPT], ...s.messages]),
      }),
    },
    Approve: (s, run) => {
      if (run.context.askFirst === false) return { approved: true };
      const calls = s.messages.findLast((message) => AIMessage.isInstance(message))?.tool_calls ?? [];
      for (const { args } of calls.filter(({ name }) => name === TOOL.name))
        if (!run.interrupt({ command: String(args.command) }, z.boolean())) return { approved: false };
      return { approved: true };
    },
    Tool: toolNode([shell]),
    Refuse: toolNode([refused]),
  },
  edges: {
    Agent: (s) => (hasToolCalls(s.messages) ? "Approve" : END),
    Approve: (s) => (s.approved ? "Tool" : "Refuse"),
    Tool: "Agent",
    Refuse: "Agent",
  },
  // No command runs without its own approval.
  rules: { Tool: { after: "Approve", fresh: true, unchanged: ["messages"], when: (s) => s.approved } },
});
