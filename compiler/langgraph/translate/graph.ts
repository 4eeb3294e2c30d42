// One builder, as the draft of a spec.
import { START } from "../../graph/graph.js";
import { methodOf, descendants, spanOf, ts } from "../../typescript/index.js";
import { tryFollowing, entriesOf, isLeftOut } from "../read/arguments.js";
import { callsOf, type Builder, type Argument, type NodeCall } from "../read/model.js";
import { describeUnread } from "../read/unread.js";
import { nameAt } from "../read/syntax.js";
import type { Copier } from "./copier.js";
import { noteDifferences } from "./differences.js";
import { commentsOn, edgeFrom } from "./edges.js";
import { keyText, type Snippet, type Draft, type DraftNode, type SourceLine } from "./model.js";
import { commentsAt, propertiesOf } from "./names.js";
import { stateOf } from "./state.js";
import { callbackCode } from "./callbacks.js";

const DEFAULT_RECURSION_LIMIT = 25;

function lineOf(node: ts.Node): SourceLine {
  const { file, line } = spanOf(node);
  return { file, line };
}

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
    const parent = survey.builders.flatMap((one) => callsOf(one, "node")).find(({ subgraph }) => subgraph === builder);
    const draft = {
      ...lineOf(site),
      name: parent?.name.text ?? nameAt(site),
      comments: statement ? commentsAt(site.getSourceFile(), statement.pos) : "",
      state: stateOf(c, builder),
      fields: state.channels.map(({ name, syntax }) => ({ ...lineOf(syntax), name, isTested: isTested(name, texts) })),
      input: state.input,
      output: state.output,
      start: edgeFrom(c, builder, START) ?? { comments: "", code: c.own("END") },
      nodes: callsOf(builder, "node").map((call, at, all) => ({
        ...draftNode(c, builder, call),
        comments: all[at - 1]?.site === call.site ? "" : commentsOn(call.site),
      })),
      statements: [],
      end: c.own("END"),
      recursionLimit:
        limits.length > 0 ? Math.max(...limits.map(([, limit]) => Number(limit))) : DEFAULT_RECURSION_LIMIT,
    };
    return { ...draft, todos: todos.join("") };
  });
}

/** Whether any code has a test or a default for a field's being unset. */
function isTested(field: string, texts: readonly string[]): boolean {
  const name = field.replace(/\W/g, ".");
  const after = String.raw`\b${name}\s*(\?\?|\|\||&&|\?\.|\?\s|[!=]==?\s*(undefined|null))`;
  const test = new RegExp(String.raw`${after}|(!|if \(|typeof )([\w$]+\.)?${name}\s*[)&|?=!]|[{,]\s*${name} = `);
  return texts.some((text) => test.test(text));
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
    if (isAbsent(c, given)) continue;
    if (/^interrupt(Before|After)$/.test(key))
      c.refuse(given.syntax, `graphc has no ${key}; call run.interrupt in the node, or in a node before or after it`);
    else if (key === "checkpointer" && builder !== c.survey.builders[0])
      c.differs(given.syntax, "a subgraph starts afresh each time, and is saved with its parent");
    else if (/^(checkpointer|store)$/.test(key))
      c.decide(
        given.syntax,
        `give the generated graph a graphc ${key}, with graph.with({ ${key} }); what LangGraph has saved is not carried over`,
      );
    else if (key !== "name" && key !== "description") c.differs(given.syntax, `the option ${key} is left out`);
  }
}

function isAbsent({ survey: { ev } }: Copier, given: Argument): boolean {
  return tryFollowing(ev, () => isLeftOut(ev, given)) === true || given.syntax.getText() === "[]";
}

function draftNode(c: Copier, builder: Builder, call: NodeCall): Omit<DraftNode, "comments"> {
  const { name } = call;
  const read = c.survey.derive(builder)!.graph.nodes.find((node) => node.name === name.text)!;
  const options: DraftNode["options"] = read.join ? [["join", "true"]] : [];
  for (const [key, given] of call.options) {
    if (isAbsent(c, given) || /^(ends|defer|subgraphs)$/.test(key)) continue;
    if (key === "retryPolicy") options.push(["retry", retryCode(c, given)]);
    else if (key === "timeout" && given.value.kind !== "object") options.push([key, c.apart(given.syntax)]);
    else if (key === "input")
      c.differs(given.syntax, `${JSON.stringify(name.text)} sees the whole state, and not only this schema's keys`);
    else if (/^(metadata|cachePolicy)$/.test(key)) c.differs(given.syntax, `the option ${key} is left out`);
    else if (key === "errorHandler")
      c.refuse(
        given.syntax,
        `the option ${key} cannot be translated; make the handler a node, and lead to it with onError`,
      );
    else c.refuse(given.syntax, `the option ${key} cannot be translated`);
  }
  options.push(work(c, builder, call, read.kind === "each"));
  const edge = edgeFrom(c, builder, name.text) ?? (read.edge && { comments: "", code: c.own("END") });
  return { ...lineOf(name.syntax), name: name.text, options, edge };
}

function work(
  c: Copier,
  { state }: Builder,
  { name, action, subgraph }: NodeCall,
  isSentTo: boolean,
): [string, Snippet] {
  if (!subgraph) return [isSentTo ? "each" : "run", callbackCode(c, action, name)];
  const wanted = ts.isIdentifier(action.syntax) ? action.syntax.text : "subgraph";
  const spec = c.use(wanted, { spec: c.survey.builders.indexOf(subgraph) });
  if (!isSentTo) return ["graph", spec];
  const shared = (subgraph.state.output ?? subgraph.state.channels.map((channel) => channel.name))
    .filter((key) => state.channels.some((channel) => channel.name === key))
    .map((key) => `${keyText(key)}: result${keyText(key) === key ? `.${key}` : `[${JSON.stringify(key)}]`}`);
  const body = `const result = await run.call(${spec}, payload);\nreturn { ${shared.join(", ")} };`;
  return ["each", `async (payload: ${c.own("InputOf")}<typeof ${spec}>, run) => {\n${body}\n}`];
}

function retryCode(c: Copier, policy: Argument): Snippet {
  const { ev } = c.survey;
  const { entries, open } = tryFollowing(ev, () => entriesOf(ev, policy))!;
  if (open)
    c.refuse(policy.syntax, "this retry policy is known only at run time; write it as { attempts, delay, when }");
  const part = (key: string, from: string): Snippet[] =>
    entries.has(from) ? [`${key}: ${c.apart(entries.get(from)!.syntax)}`] : [];
  const others = [...entries.keys()].filter((key) => !/^(maxAttempts|initialInterval|retryOn|logWarning)$/.test(key));
  const changes = [
    ...(entries.has("retryOn") ? [] : ["every error is retried, even an HTTP 400, unless you add `when`"]),
    ...(others.length > 0 ? [`the delay doubles up to 30 s, with jitter, whatever ${others.join(" and ")} said`] : []),
  ];
  if (changes.length > 0) c.differs(policy.syntax, changes.join("; "));
  const when = part("when", "retryOn").map((code) => code.replace(/^when: \(?(\w+)\)? =>/, "when: ($1: any) =>"));
  return `{ ${[part("attempts", "maxAttempts")[0] ?? "attempts: 3", ...part("delay", "initialInterval"), ...when].join(", ")} }`;
}
