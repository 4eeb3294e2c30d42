// One builder, as the draft of a spec.
import { START } from "../../graph/graph.js";
import { methodOf, descendants, ts } from "../../typescript/index.js";
import { callsOf, type Builder } from "../read/model.js";
import { describeUnread } from "../read/unread.js";
import { nameAt } from "../read/syntax.js";
import { draftAgent } from "./agent.js";
import { breakpointsOf } from "./breakpoints.js";
import type { Copier } from "./copier.js";
import { noteDifferences } from "./differences.js";
import { commentsOn, edgeFrom } from "./edges.js";
import type { Draft } from "./model.js";
import { commentsAt, propertiesOf } from "./names.js";
import { stateOf } from "./state.js";
import { draftNodes, isAbsent, lineOf } from "./nodes.js";

const DEFAULT_RECURSION_LIMIT = 25;

export function draftOf(c: Copier, builder: Builder): Draft {
  const { survey } = c;
  const { site, state } = builder;
  const todos: string[] = [];
  const texts = survey.ev.sources.files.map(({ text }) => text);
  const limits = [site, survey.builders[0]!.site].flatMap((one) => [
    ...one.getSourceFile().text.matchAll(/\brecursionLimit: *([1-9]\d{0,8})\b/g),
  ]);
  const statement = ts.findAncestor(site, ts.isStatement);
  return c.within({ roots: [], todos }, (): Draft => {
    refuseSettings(c, builder);
    noteDifferences(c, builder);
    const parent = survey.builders
      .flatMap((one) => callsOf(one, "node"))
      .find((one) => survey.childOf(one) === builder);
    const breakpoints = breakpointsOf(c, builder);
    const plan = survey.agents.get(builder);
    const recursionLimit =
      limits.length > 0 ? Math.max(...limits.map(([, limit]) => Number(limit))) : DEFAULT_RECURSION_LIMIT;
    const draft = {
      ...lineOf(site),
      name: parent?.name.text ?? nameAt(site),
      comments: statement ? commentsAt(site.getSourceFile(), statement.pos) : "",
      state: stateOf(c, builder),
      fields: state.channels.map(({ name, syntax }) => ({ ...lineOf(syntax), name, isTested: isTested(name, texts) })),
      input: state.input,
      output: state.output,
      start: edgeFrom(c, builder, START) ?? { comments: "", code: c.own("END") },
      nodes: callsOf(builder, "node").flatMap((call, at, all) =>
        draftNodes(c, builder, call, all[at - 1]?.site === call.site ? "" : commentsOn(call.site), breakpoints),
      ),
      agent: plan && draftAgent(c, builder, plan, recursionLimit),
      statements: [],
      end: c.own("END"),
      recursionLimit,
    };
    return { ...draft, todos: todos.join("") };
  });
}

/** Whether any code has a test or a default for a field's being unset. */
function isTested(field: string, texts: readonly string[]): boolean {
  const own = field.replace(/\W/g, ".");
  const alias = new RegExp(String.raw`\b(?:const|let) (\w+)(?:: [^=;]+)? =\s*[\w$]+\??\.${own}\s*[;\n]`, "g");
  return texts.some((text) => {
    const name = `(${[own, ...[...text.matchAll(alias)].map(([, local]) => local)].join("|")})`;
    const after = String.raw`\b${name}\s*(\?\?|\|\||&&|\?\.|\?\s|[!=]==?\s*(undefined|null))`;
    const before = String.raw`(!|if \(|typeof )([\w$]+\.)?${name}\s*[)&|?=!]|[{,]\s*${own} = `;
    return new RegExp(`${after}|${before}`).test(text);
  });
}

function refuseSettings(c: Copier, builder: Builder): void {
  const { site, state, gaps } = builder;
  for (const gap of gaps) c.refuse(gap.syntax, `this graph was not read in full: ${describeUnread(gap)}`);
  if (state.open) c.refuse(site, "some channels of this graph's state could not be read; add their fields");
  for (const config of builder === c.survey.builders[0] ? c.survey.unservedConfigs : [])
    c.refuse(config, "toolNode gives a tool no config.configurable; make this tool a stateTool");
  for (const { site: compile } of callsOf(builder, "compile")) {
    const next = compile.parent.parent;
    const [settings] = methodOf(next).startsWith("with") ? (next as ts.CallExpression).arguments : [];
    const keys = settings ? [...(propertiesOf(settings)?.keys() ?? ["settings"])] : [];
    if (keys.some((key) => !/^(runName|recursionLimit)$/.test(key)))
      c.decide(settings!, "these settings are left out; give the generated graph its own with graph.with(…)");
  }
  for (const file of new Set(builder.calls.map((call) => call.site.getSourceFile())))
    for (const call of descendants(file, (node) => methodOf(node) === "setNodeDefaults"))
      c.refuse(
        (call as ts.CallExpression).arguments[0] ?? call,
        "graphc has no defaults for nodes; give each its own retry and timeout",
      );
  for (const [key, given] of callsOf(builder, "compile").flatMap(({ options }) => [...options])) {
    if (isAbsent(c, given) || /^interrupt(Before|After)$/.test(key)) continue;
    if (key === "checkpointer" && builder !== c.survey.builders[0])
      c.differs(given.syntax, "a subgraph starts afresh each time, and is saved with its parent");
    else if (/^(checkpointer|store)$/.test(key))
      c.decide(
        given.syntax,
        `give the generated graph a graphc ${key}, with graph.with({ ${key} }); what LangGraph has saved is not carried over`,
      );
    else if (key !== "name" && key !== "description") c.differs(given.syntax, `the option ${key} is left out`);
  }
}
