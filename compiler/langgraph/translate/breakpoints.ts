// `interruptBefore` and `interruptAfter`, as pauses in the spec, so that no caller can forget them.
import { listOf, quote } from "../../diagnostics/words.js";
import { END } from "../../graph/graph.js";
import { gotosOf } from "../../graph/queries.js";
import { ts } from "../../typescript/index.js";
import { tryFollowing, itemsIn, only } from "../read/arguments.js";
import { callsOf, type Argument, type Builder, type CompileCall } from "../read/model.js";
import type { Copier } from "./copier.js";
import { isBehindFork } from "./differences.js";
import type { DraftNode, Snippet } from "./model.js";
import { propertiesOf } from "./names.js";
import { behindNames } from "./prebuilt.js";

export interface Breakpoints {
  before: Set<string>;
  after: Set<string>;
}

export function breakpointsOf(c: Copier, builder: Builder): Breakpoints {
  const found: Breakpoints = { before: new Set(), after: new Set() };
  const { graph } = c.survey.derive(builder)!;
  const compiles = callsOf(builder, "compile");
  for (const { site, options } of compiles) checkUnread(c, site, options);
  for (const [side, key] of [
    ["before", "interruptBefore"],
    ["after", "interruptAfter"],
  ] as const) {
    for (const given of compiles.flatMap(({ options }) => options.get(key) ?? [])) {
      const names = namesIn(c, builder, given);
      if (names?.length === 0) continue;
      if (!names || compiles.length > 1) {
        c.refuse(given.syntax, `this ${key} is not the same for every call; pass the option pauseBefore to those`);
        continue;
      }
      const nodes = graph.nodes.filter(({ name }) => names.includes(name));
      for (const node of nodes) {
        const routes = [...(node.edge?.choices.map(({ route }) => route) ?? []), ...gotosOf(node)];
        const next = routes.flatMap(({ targets }) => targets.map((target) => target.node));
        // LangGraph pauses once between two steps, and has nothing to go on with behind the last.
        const isNeedless = next.every((name) => name === END || found.before.has(name));
        if (side === "after" && isNeedless && !routes.some(({ open }) => open)) continue;
        if (side === "after" && gotosOf(node).length > 0)
          c.refuse(
            given.syntax,
            `${quote(node.name)} leaves by a goto; call run.interrupt in the nodes that it goes to`,
          );
        else found[side].add(node.name);
        if (side === "after" && next.some((name) => found.before.has(name)))
          c.differs(given.syntax, `the run pauses after ${quote(node.name)}, and again before a node that has a pause`);
        if (side === "before" && node.kind === "each")
          c.differs(given.syntax, `each task of ${quote(node.name)} asks on its own; answer them with resumeEach`);
      }
      const paused = nodes.map(({ name }) => name).filter((name) => found[side].has(name));
      if (paused.length === 0) continue;
      c.differs(
        given.syntax,
        `the run asks { ${side}: node } ${side} ${listOf(paused)}; go on with resume(true), and not with null`,
      );
      if (paused.some((name) => isBehindFork(graph, name)))
        c.differs(given.syntax, "a node that runs beside this pause does not wait for it");
    }
  }
  return found;
}

/** A breakpoint in options that could not be read must not be lost in silence. */
function checkUnread(c: Copier, compile: ts.Node, read: CompileCall["options"]): void {
  const [given] = ts.isCallExpression(compile) ? compile.arguments : [];
  if (!given || propertiesOf(behindNames(c.survey, given))) return;
  const text = [...c.survey.closureOf(given)].map((used) => used.getText()).join();
  const lost = ["interruptBefore", "interruptAfter"].find((key) => !read.has(key) && text.includes(key));
  if (lost) c.refuse(given, `this ${lost} is not the same for every call; pass the option pauseBefore to those`);
  else if (read.size === 0)
    c.decide(given, "these options are left out; give the generated graph its checkpointer, store or pauseBefore");
}

/** Nothing if only a run can tell. */
function namesIn({ survey: { ev } }: Copier, builder: Builder, given: Argument): string[] | undefined {
  return tryFollowing(ev, () => {
    const whole = only(ev, given.value);
    if (whole?.kind === "absent" || (whole?.kind === "constant" && whole.value == null)) return [];
    const items = (itemsIn(ev, given) ?? [given]).map(({ value }) => only(ev, value));
    const names = items.flatMap((item) => (item?.kind === "constant" ? String(item.value) : []));
    if (names.length < items.length) return undefined;
    return names.includes("*") ? callsOf(builder, "node").map(({ name }) => name.text) : names;
  });
}

export function pauseCode(run: string, side: keyof Breakpoints, node: string): Snippet {
  return `${run}.interrupt<true>({ ${side}: ${JSON.stringify(node)} });`;
}

/** A node that only pauses, in the place of `beside`. */
export function pauseNode(beside: DraftNode, name: string, side: keyof Breakpoints): DraftNode {
  const code = `(_s, run) => {\n${pauseCode("run", side, beside.name)}\n}`;
  return { ...beside, name, comments: "", options: [["run", code]] };
}
