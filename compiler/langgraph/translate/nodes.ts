// One call of `addNode`, as the nodes of a spec.
import { quote } from "../../diagnostics/words.js";
import { spanOf, ts } from "../../typescript/index.js";
import { tryFollowing, entriesOf, isLeftOut } from "../read/arguments.js";
import { callsOf, type Builder, type Argument, type NodeCall } from "../read/model.js";
import { pauseCode, pauseNode, type Breakpoints } from "./breakpoints.js";
import { callbackCode, functionOf } from "./callbacks.js";
import type { Copier } from "./copier.js";
import { isBehindFork } from "./differences.js";
import { edgeFrom } from "./edges.js";
import { keyText, type Snippet, type DraftEdge, type DraftNode, type SourceLine } from "./model.js";
import { freeName, runName, takesRun } from "./run.js";

export function lineOf(node: ts.Node): SourceLine {
  const { file, line } = spanOf(node);
  return { file, line };
}

export function isAbsent({ survey: { ev } }: Copier, given: Argument): boolean {
  return tryFollowing(ev, () => isLeftOut(ev, given)) === true || given.syntax.getText() === "[]";
}

/** The node, with those that its pauses and its error handler become. */
export function draftNodes(
  c: Copier,
  builder: Builder,
  call: NodeCall,
  comments: string,
  { before, after }: Breakpoints,
): DraftNode[] {
  const name = call.name.text;
  const read = c.survey.derive(builder)!.graph.nodes.find((node) => node.name === name)!;
  const isSentTo = read.kind === "each";
  const unused = (wanted: string): string =>
    callsOf(builder, "node").some((one) => one.name.text === wanted) ? unused(`${wanted}_`) : wanted;
  const to = (target: string): DraftEdge => ({ comments: "", code: JSON.stringify(target) });
  const join: DraftNode["options"] = read.join ? [["join", "true"]] : [];
  const options = optionsOf(c, call);
  const others: DraftNode[] = [];

  const handler = call.options.get("errorHandler");
  if (handler && !isAbsent(c, handler) && isSentTo)
    c.refuse(handler.syntax, "onError is taken once for all the tasks of a node; catch the error in each task");
  else if (handler && !isAbsent(c, handler)) {
    others.push(handlerNode(c, builder, call, handler, unused(`${name}_failed`)));
    options.push(["onError", JSON.stringify(others[0]!.name)]);
  }
  const [kind, code] = work(c, builder, call, isSentTo, before.has(name));
  const edge = edgeFrom(c, builder, name) ?? (read.edge && { comments: "", code: c.own("END") });
  const node: DraftNode = { ...lineOf(call.name.syntax), name, comments, options: [...options, [kind, code]], edge };
  if (after.has(name)) {
    others.unshift(pauseNode(node, unused(`after_${name}`), "after"));
    node.edge = to(others[0]!.name);
  }
  if (kind !== "graph" || !before.has(name)) return [{ ...node, options: [...join, ...node.options] }, ...others];
  // A subgraph has no function to pause in, and routers know it by its name, so the pause takes that name.
  const inner = { ...node, name: unused(`${name}_run`) };
  const pause = pauseNode(node, name, "before");
  c.differs(call.name.syntax, `${quote(name)} only pauses now, and its subgraph runs as ${quote(inner.name)}`);
  return [{ ...pause, options: [...join, ...pause.options], edge: to(inner.name) }, inner, ...others];
}

function optionsOf(c: Copier, { name, options }: NodeCall): DraftNode["options"] {
  const all: DraftNode["options"] = [];
  for (const [key, given] of options) {
    if (isAbsent(c, given) || /^(ends|defer|subgraphs|errorHandler)$/.test(key)) continue;
    if (key === "retryPolicy") all.push(["retry", retryCode(c, given)]);
    else if (key === "timeout" && given.value.kind !== "object") all.push([key, c.apart(given.syntax)]);
    else if (key === "input")
      c.differs(given.syntax, `${JSON.stringify(name.text)} sees the whole state, and not only this schema's keys`);
    else if (/^(metadata|cachePolicy)$/.test(key)) c.differs(given.syntax, `the option ${key} is left out`);
    else c.refuse(given.syntax, `the option ${key} cannot be translated`);
  }
  return all;
}

/** As in LangGraph, its branch ends there unless it returns a `goto`. */
function handlerNode(c: Copier, builder: Builder, call: NodeCall, handler: Argument, name: string): DraftNode {
  const fn = functionOf(c, handler);
  const [s, run] = [freeName(handler.syntax, "s"), runName(handler.syntax)];
  const code = callbackCode(c, handler, call.name);
  const failure = `{ node: ${JSON.stringify(call.name.text)}, error: ${run}.error as Error }`;
  const count = fn && !c.requirements.needRun.has(fn) ? fn.parameters.length : 3;
  const whole = count < 2 ? code : `(${s}, ${run}) => (${code})(${[s, failure, run].slice(0, count).join(", ")})`;
  if (isBehindFork(c.survey.derive(builder)!.graph, call.name.text))
    c.differs(handler.syntax, "this handler runs one step after the failure, and sees what was written beside that");
  return { ...lineOf(handler.syntax), name, comments: "", options: [["run", whole]], edge: undefined };
}

function work(
  c: Copier,
  { state }: Builder,
  call: NodeCall,
  isSentTo: boolean,
  pausesFirst: boolean,
): [string, Snippet] {
  const { name, action } = call;
  const subgraph = c.survey.childOf(call);
  if (!subgraph) {
    const code = callbackCode(c, action, name);
    return [isSentTo ? "each" : "run", pausesFirst ? afterPause(c, call, code, isSentTo) : code];
  }
  const hasChannel = (key: string): boolean => state.channels.some((channel) => channel.name === key);
  if (c.survey.agents.get(subgraph)?.options.has("response") && hasChannel("structuredResponse"))
    c.refuse(action.syntax, "this agent's answer is in the field `response`; give structuredResponse that name");
  const wanted = ts.isIdentifier(action.syntax) ? action.syntax.text : "subgraph";
  const spec = c.use(wanted, { spec: c.survey.builders.indexOf(subgraph) });
  if (!isSentTo) return ["graph", spec];
  const shared = (subgraph.state.output ?? subgraph.state.channels.map((channel) => channel.name))
    .filter(hasChannel)
    .map((key) => `${keyText(key)}: result${keyText(key) === key ? `.${key}` : `[${JSON.stringify(key)}]`}`);
  const pause = pausesFirst ? `${pauseCode("run", "before", name.text)}\n` : "";
  const body = `${pause}const result = await run.call(${spec}, payload);\nreturn { ${shared.join(", ")} };`;
  return ["each", `async (payload: ${c.own("InputOf")}<typeof ${spec}>, run) => {\n${body}\n}`];
}

function afterPause(c: Copier, { name, action, toolNode }: NodeCall, code: Snippet, isSentTo: boolean): Snippet {
  const fn = functionOf(c, action);
  const [s, run] = [freeName(action.syntax, isSentTo ? "payload" : "s"), runName(action.syntax)];
  const isWhole = !fn || toolNode || takesRun(c, fn) || c.requirements.needRun.has(action.syntax);
  const list = isWhole ? `${s}, ${run}` : fn.parameters.length > 0 ? s : "";
  const payload = fn?.parameters[0]?.type;
  const first = (list ? s : `_${s}`) + (isSentTo ? `: ${payload ? c.apart(payload) : "any"}` : "");
  const isMade = ts.isCallExpression(action.syntax) && !c.requirements.needRun.has(action.syntax);
  if (isMade) c.differs(action.syntax, "this function is made for each visit, behind the pause, and not once");
  return `(${first}, ${run}) => {\n${pauseCode(run, "before", name.text)}\nreturn (${code})(${list});\n}`;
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
