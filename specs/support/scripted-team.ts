// A script for team.ts: a wrong body first, and then the problem's own reference. It tests the harness, and no model.
import type { Problem } from "./problems.js";
import type { Line, Script } from "./scripted-model.js";

const ORDER = ["TestWriter", "Programmer", "Evaluator", "Programmer", "Evaluator"];

export function teamScript(problems: readonly Problem[]): Script {
  return ([system, briefing]): Line => {
    const problem = problems.find(({ prompt }) => briefing!.text.startsWith(`Task:\n${prompt}\n\n`));
    if (!problem) throw new Error("the scripted team does not know this problem");
    const done = briefing!.text.match(/^(TestWriter|Programmer|Evaluator): /gm)?.length ?? 0;
    switch (/^You are the (\w+)/.exec(system!.text)?.[1]) {
      case "TestWriter": {
        const tests = `from product import *\n\n${problem.test}\n\ndef test_product():\n    check(${problem.entry_point})\n`;
        return [["save_tests", { tests }]];
      }
      case "Programmer":
        return [
          ["save_code", { code: problem.prompt + (done < 2 ? "    return None\n" : problem.canonical_solution) }],
        ];
      case "Evaluator":
        return [["run_pytest", { stopAtFirstFailure: true }]];
      default:
        return [
          ["decide", { reasoning: "It is in the script.", next: ORDER[done] ?? "Finish", instructions: "Go on." }],
        ];
    }
  };
}
