// One call of a function that asks a model, such as `generateText`.
import { ts } from "../../typescript/index.js";
import { allOf, timesOf, uncounted, UNDEFINED } from "../../read/evaluate/index.js";
import type { CallCount, Evaluator, Single } from "../../read/evaluate/index.js";
import { follow, followFunctionsIn } from "./callbacks.js";
import { costOfModel } from "./models.js";
import { Options } from "../agents/index.js";
import { checkSdkTools } from "./sdk-tools.js";
import { mostSteps } from "./steps.js";
import { toolsIn } from "./tools.js";
import { noteRunBySdk } from "./unapproved.js";
import { unmeteredAt } from "./unmetered.js";

const PREPARES_STEP = ["prepareStep", "experimental_prepareStep"];
/** What is no callback, or is followed in a way of its own. */
const READ_APART = new RegExp(`^(model|tools|prompt|messages|system|prepareCall|${PREPARES_STEP.join("|")})$`);

/** Records the calls of its tools and callbacks, and gives its own. `steps` is its default, if it takes a `stopWhen`. */
export function costOfCall(ev: Evaluator, options: Options, site: ts.Node, steps?: number): CallCount {
  const tools = toolsIn(ev, options.given("tools"));
  const most = steps === undefined ? 1 : mostSteps(ev, options, steps);
  checkSdkTools(ev, tools, most);
  if (options.given("toolApproval").length === 0) noteRunBySdk(ev, tools, most, site);
  for (const { tool } of tools) followFunctionsIn(ev, tool, "tool", site);
  followCallbacksIn(ev, options, site);

  const { prepared, replacesModel } = stepsPreparedBy(ev, options, site);
  const requests = [...prepared, ...(replacesModel ? [] : [requestOf(ev, options, options.get("model"), site)])];
  const request = { ...allOf(requests), most: Math.max(1, ...requests.map(({ most }) => most)) };
  return timesOf(request, most, uncounted("stop-when", site));
}

export function followCallbacksIn(ev: Evaluator, options: Options, site: ts.Node): void {
  for (const key of options.keys().filter((one) => !READ_APART.test(one)))
    for (const option of options.given(key)) followFunctionsIn(ev, option, "callback", site);
}

function requestOf(ev: Evaluator, options: Options, models: readonly Single[], site: ts.Node): CallCount {
  const cost = costOfModel(ev, models, site);
  return { ...cost, unmetered: [...unmeteredAt(ev, cost, options.placesOf("model"), site), ...(cost.unmetered ?? [])] };
}

/** The requests to the models that `prepareStep` chooses, and whether it always chooses one. */
function stepsPreparedBy(
  ev: Evaluator,
  options: Options,
  site: ts.Node,
): { prepared: CallCount[]; replacesModel: boolean } {
  const prepared: CallCount[] = [];
  let keepsModel = options.get("prepareStep").includes(UNDEFINED);
  for (const fn of PREPARES_STEP.flatMap((key) => options.given(key))) {
    if (fn.kind !== "function" || ts.isClassLikeDeclaration(fn.node)) {
      keepsModel = true;
      followFunctionsIn(ev, fn, "callback", site);
      prepared.push(requestOf(ev, options, [ev.ofType(site, () => undefined)], site));
      continue;
    }
    const isOwnModel = (model: Single): boolean => isPartOfParameter(model, fn.node);
    follow(ev, fn, "callback", site, (result) => {
      for (const [guard, step] of ev.options(result)) {
        const given = new Options(ev, [step], site, guard);
        const models = step.kind === "constant" || step.kind === "absent" ? [UNDEFINED] : given.get("model");
        const chosen = models.filter((model) => model !== UNDEFINED && !isOwnModel(model));
        keepsModel ||= chosen.length < models.length;
        if (chosen.length > 0) prepared.push(requestOf(ev, given, chosen, site));
      }
    });
  }
  return { prepared, replacesModel: !keepsModel && prepared.length > 0 };
}

/** Whether it is what the SDK has handed to a function, which for `prepareStep` has the call's own model. */
function isPartOfParameter(value: Single, fn: ts.Node): boolean {
  if (value.kind !== "unknown") return false;
  return (
    ts.findAncestor(value.node, ts.isParameterDeclaration)?.parent === fn ||
    (!!value.owner && isPartOfParameter(value.owner, fn))
  );
}
