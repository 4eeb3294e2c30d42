// A shell that takes plain language. It really runs what the model writes, so a person approves each command first.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { END, state } from "graphc";
import { hasToolCalls, messages, stateTool, toolNode } from "graphc/langchain";
import { z } from "zod";
import { runProgram } from "./support/commands.js";

const Shell = state({ messages: messages() }).context<{
  model: BaseChatModel;
  /** `false` runs every command unasked. */
  askFirst?: boolean;
  cwd?: string;
  seconds?: number;
}>();

const PROMPT =
  "You work a POSIX shell for the user. Run the fewest commands that do the job, then say what came of it.";

const shell = stateTool(
  Shell,
  { name: "shell", description: "Runs one command with sh", schema: z.object({ command: z.string() }) },
  async ({ command }, _s, run) => {
    const { askFirst = true, cwd, seconds = 30 } = run.context;
    if (askFirst && !run.interrupt({ command }, z.boolean())) return "The user did not allow this command.";
    return (await runProgram("sh", ["-c", command], { seconds, characters: 4000, cwd, signal: run.signal })).report;
  },
);

export default Shell.graph({
  start: "Agent",
  nodes: {
    Agent: {
      limit: 10,
      run: async (s, { context }) => ({
        messages: await context.model.bindTools!([shell]).invoke([["system", PROMPT], ...s.messages]),
      }),
    },
    Tool: toolNode([shell]),
  },
  edges: { Agent: (s) => (hasToolCalls(s.messages) ? "Tool" : END), Tool: "Agent" },
});
