// A Leader directs a Programmer, a TestWriter and an Evaluator. The Evaluator really runs the code that they write.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { append, END, goto, state, value, type Node, type RunOf, type StateOf, type UpdateOf } from "graphc";
import "graphc/langchain";
import { z } from "zod";
import { readProblem } from "./support/problems.js";
import { pytest } from "./support/pytest.js";

const Team = state({
  file: value<string>(),
  taskId: value<string | undefined>(),
  task: value<string>(),
  instructions: value(""),
  /** What was wrong with the last tool call of the member at work. */
  complaint: value(""),
  code: value(""),
  tests: value(""),
  passed: value(false),
  reports: append<string>(),
}).context<{ model: BaseChatModel; seconds?: number }>();

type State = StateOf<typeof Team>;
type Update = UpdateOf<typeof Team>;
type Run = RunOf<typeof Team>;

const Decision = z.object({
  reasoning: z.string(),
  next: z.enum(["Programmer", "TestWriter", "Evaluator", "Finish"]),
  instructions: z.string(),
});

function briefing({ task, code, tests, reports }: State): string {
  return [
    `Task:\n${task}`,
    `product.py:\n${code}`,
    `test_product.py:\n${tests}`,
    `Reports:\n${reports.join("\n")}`,
  ].join("\n\n");
}

/** A member works through one tool call. If the call is not valid, it is told why and asked again. */
function member<const Name extends string, Args>(
  name: Name,
  tool: { name: string; description: string; schema: z.ZodType<Args> },
  use: (args: Args, s: State, run: Run) => Update | Promise<Update>,
): Node<typeof Team.fields, Run["context"], Name | "Leader" | "Stuck"> {
  return {
    limit: { max: 10, per: "Leader", else: "Stuck" },
    async run(s, run) {
      const reply = await run.context.model.bindTools!([tool]).invoke([
        ["system", `You are the ${name} of a Python team. Do your part with one call of ${tool.name}.`],
        ["user", `${briefing(s)}\n\nThe Leader says: ${s.instructions}\n${s.complaint}`],
      ]);
      const args = tool.schema.safeParse(reply.tool_calls?.find((call) => call.name === tool.name)?.args);
      if (args.success) return use(args.data, s, run);
      return goto(name, {
        complaint: `Your last reply was no valid call of ${tool.name}: ${z.prettifyError(args.error)}`,
      });
    },
  };
}

export default Team.graph({
  input: ["file", "taskId"],
  output: ["code", "tests", "passed", "reports"],
  start: "Load",
  nodes: {
    Load: async (s) => ({ task: (await readProblem(s.file, s.taskId)).prompt }),
    Leader: {
      limit: { max: 12, else: END },
      async run(s, { context }) {
        const { next, instructions } = await context.model
          .withStructuredOutput<z.infer<typeof Decision>>(Decision, { name: "decide" })
          .invoke([
            [
              "system",
              "You are the Leader of a Python team. Say who works next, and on what. Finish once the tests pass.",
            ],
            ["user", briefing(s)],
          ]);
        return goto(next === "Finish" ? END : next, { instructions, complaint: "" });
      },
    },
    Programmer: member(
      "Programmer",
      {
        name: "save_code",
        description: "Saves the whole of product.py",
        schema: z.object({ code: z.string().min(1) }),
      },
      ({ code }) => ({ code, passed: false, reports: ["Programmer: I have written product.py."] }),
    ),
    TestWriter: member(
      "TestWriter",
      {
        name: "save_tests",
        description: "Saves the whole of test_product.py",
        schema: z.object({ tests: z.string().min(1) }),
      },
      ({ tests }) => ({ tests, passed: false, reports: ["TestWriter: I have written test_product.py."] }),
    ),
    Evaluator: member(
      "Evaluator",
      {
        name: "run_pytest",
        description: "Runs the tests on the code",
        schema: z.object({ stopAtFirstFailure: z.boolean() }),
      },
      async ({ stopAtFirstFailure }, s, { context: { seconds = 60 }, signal }) => {
        const { status, report } = await pytest(s.code, s.tests, stopAtFirstFailure ? ["-x"] : [], { seconds, signal });
        return {
          passed: status === 0,
          reports: [`Evaluator: the tests ${status === 0 ? "pass" : "fail"}.\n${report}`],
        };
      },
    ),
    Stuck: () => ({ reports: ["The member that was asked made no valid tool call in 10 tries."] }),
  },
  edges: { Load: "Leader", Programmer: "Leader", TestWriter: "Leader", Evaluator: "Leader", Stuck: "Leader" },
});
