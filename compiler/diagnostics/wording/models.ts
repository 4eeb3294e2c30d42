// Diagnostics about the use of a model library.
import type { Unmetered } from "../../graph/effects.js";
import type { Span } from "../../graph/span.js";
import { entry } from "../table.js";
import { quote } from "../words.js";

/** The `budget` of a graph or the `calls` of a node, with the most calls that it allows. */
export interface Ceiling {
  key: "budget" | "calls";
  name: string;
  calls: number;
}

const SPEND = "make the call inside run.spend(name, fn, usageOf)";

const UNMETERED: Record<Unmetered["cause"], { message: string; help: string }> = {
  bare: {
    message: "this model does not pass through inRun, so its calls are not metered",
    help: 'give the AI SDK inRun(run, model), from "graphc/ai"',
  },
  unknown: {
    message: "graphc cannot tell whether the model that is called here passes through inRun",
    help: "write inRun(run, model) where the model is given to the AI SDK",
  },
  spend: {
    message: "run.spend counts one call here, and the AI SDK can make several",
    help: "give the AI SDK inRun(run, model) in place of run.spend, so that each step counts",
  },
  wrapper: {
    message: "this model can make several calls of one request, and the meter counts one",
    help: "wrap what inRun gives, and not the other way round; in a toolAgent, use `retry` in place of the wrapper",
  },
  library: {
    message: "LangChain's calls are not metered in a graph that runs under graphc/ai",
    help: `${SPEND}, or take messages and tools from "graphc/langchain", where inRun works too`,
  },
  "input-schema": {
    message: "this schema can call a model, and runs before the graph starts to meter its calls",
    help: "make the call in the graph's first node",
  },
  version: {
    message: "the calls of an AI SDK before version 6 are not metered",
    help: `${SPEND}, or update \`ai\` and give it inRun(run, model)`,
  },
};

export const MODELS = {
  "unmetered-model": entry(
    "warning",
    (d: { cause: Unmetered["cause"]; ceiling: Ceiling | undefined; isFixable: boolean }) => {
      const { message, help } = UNMETERED[d.cause];
      const holds = d.cause === "unknown" || d.cause === "wrapper" ? "may not hold" : "does not hold";
      const where =
        "; `run` is in a node, a router or a stateTool, so make the call or the agent there, or hand `run` on";
      return {
        message,
        notes: [
          d.ceiling
            ? `the \`${d.ceiling.key}\` of ${quote(d.ceiling.name)} ${holds} for these calls, so it does not cap \`cost\``
            : "they are in no `usage` event, and no budget would stop them",
        ],
        help: d.cause === "bare" && !d.isFixable ? help + where : help,
      };
    },
  ),
  "sdk-tool": entry("warning", (d: { stateTool?: string; isCall?: boolean }) =>
    d.stateTool === undefined
      ? {
          message: `${d.isCall ? "a graph that pauses" : "run.interrupt"} is called in a tool that the AI SDK runs itself`,
          label: "the SDK takes the pause for the tool's failure",
          notes: ["its loop is not saved, so on a resume the model is asked again, and its tools run again"],
          help: 'run the tools with toolAgent or toolNode from "graphc/ai", and ask with `approve` or in a stateTool',
        }
      : {
          message: `${quote(d.stateTool)} is a stateTool, which the AI SDK cannot run`,
          label: "its loop ends at a call of this, with no result",
          help: 'run the tools with toolAgent or toolNode from "graphc/ai"',
        },
  ),
  "unapproved-tool": entry("warning", (d: { tool: string; call?: Span | undefined }) => ({
    message: `the AI SDK runs ${quote(d.tool)} here, without the approval that \`approve\` asks for`,
    label: "this has its `execute`",
    notes: ["the SDK runs such a tool as soon as the model calls it, so the call never comes to the tool node"],
    help: 'give the SDK withoutExecute(tools), from "graphc/ai"',
  })),
  "mixed-libraries": entry("error", (d: { used: string; other: string }) => ({
    message: `this is from "${d.used}", and the graph has messages or tools from "${d.other}"`,
    notes: ["a graph and the graphs inside it keep their messages in the format of one library"],
    help: `take messages, toolNode and toolAgent from one of the two; under "graphc/langchain", inRun still meters the AI SDK's models`,
  })),
};
