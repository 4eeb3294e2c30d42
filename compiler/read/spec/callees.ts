// Reads the graphs that a node gives to `run.call`, and those that code out of sight may give to it.
import { finding } from "../../diagnostics/messages.js";
import { groupBy } from "../../graph/collections.js";
import { byBranch, hasPause } from "../../graph/effects.js";
import type { Callee, Graph } from "../../graph/graph.js";
import { childrenOf } from "../../graph/queries.js";
import { propertyType, spanOf, ts, usesOf } from "../../typescript/index.js";
import { ALWAYS, valueOfSymbol } from "../evaluate/index.js";
import type { Activation, Evaluator, SpecValue, Value } from "../evaluate/index.js";
import type { GraphEnv } from "./graph.js";
import { Unreadable, type Reader } from "./reader.js";
import { exportOf, readChild } from "./subgraphs.js";
import { inputWrites } from "./writes.js";

/** Graphs that hand `run` on may each call all the others, and reading every chain of them would take exponential time. */
const DEEPEST_GUESS = 2;

interface Called {
  spec: SpecValue;
  callee: Callee;
}

/** Counts a node's `run.call`s while its paths are at hand. The function that it returns reads the graphs. */
export function readCallees({ reader }: GraphEnv, now: Activation): () => Callee[] {
  const { ev } = reader;
  const calls = now.effects.seen.filter((effect) => effect.kind === "call");
  const groups = [...groupBy(calls, ({ spec }) => spec)].map(([spec, all]) => {
    const id = now.effects.idOf(spec);
    const branches = byBranch(now.effects.countsOf(ALWAYS, id));
    const totals = branches.map((counts) => counts.reduce((sum, { most }) => sum + most, 0));
    return { all, ids: [id], most: Math.max(1, ...totals) };
  });
  return () => {
    const seen = groups.map(({ all, ids, most }, index): Called => {
      const { spec, node: site } = all[0]!;
      const argument = (ts.isCallExpression(site) && site.arguments[0]) || site;
      const name = ts.isIdentifier(argument) ? argument.text : `call ${index + 1}`;
      const { graph } = readChild(reader, spec, argument, () => ev.checker.getTypeAtLocation(argument), name);
      for (const found of all.flatMap(({ node }) => now.ifCalleePauses.get(node) ?? []))
        if (showsPause(graph)) reader.report(found);
      const inputs = ev.resume(now, () =>
        all.map(({ guard, input }) => ((now.guard = guard), inputWrites(ev, graph.fields, input, site))),
      );
      return {
        spec: spec as SpecValue,
        callee: { graph, span: spanOf(argument), ids, most, inputs, exported: undefined },
      };
    });
    return tellApart(reader, withGuesses(reader, now, seen));
  };
}

/** Unlike `canPause`, it leaves out a pause that is only feared, in code that is handed `run`. */
function showsPause({ nodes }: Graph): boolean {
  return nodes.some((node) => hasPause(node.body) || childrenOf(node).some(showsPause));
}

/** Code that is handed `run` may call any graph that it can get at, any number of times. The module must hold them all. */
function withGuesses(reader: Reader, now: Activation, seen: Called[]): Called[] {
  const handOvers = now.handOvers.filter(({ kind }) => kind === "run");
  if (handOvers.length === 0 || reader.guesses >= DEEPEST_GUESS) return seen;
  const followed = new Set(now.effects.seen.flatMap(({ kind, node }) => (kind === "call" ? node : [])));
  const all = [...seen];
  for (const spec of new Set([...handOvers.flatMap(({ specs }) => specs), ...graphsInReach(reader.ev, followed)])) {
    const known = seen.find((one) => one.spec === spec);
    if (known) known.callee.most = Infinity;
    const graph = known || reader.open.includes(spec) ? undefined : readGuess(reader, spec, `call ${all.length + 1}`);
    if (graph)
      all.push({
        spec,
        callee: {
          graph,
          span: spanOf(handOvers[0]!.node),
          ids: [],
          most: Infinity,
          inputs: undefined,
          exported: undefined,
        },
      });
  }
  return all;
}

/** Nothing for a graph that has the caller inside it, which cannot be called from there. */
function readGuess(reader: Reader, spec: SpecValue, fallback: string): Callee["graph"] | undefined {
  const { findings, isBroken, nodesRead } = reader;
  const { parent } = spec.node;
  const reported = findings.length;
  reader.guesses++;
  try {
    return readChild(
      reader,
      spec,
      spec.node,
      () => undefined,
      ts.isVariableDeclaration(parent) ? parent.name.getText() : fallback,
    ).graph;
  } catch (error) {
    if (!(error instanceof Unreadable) || !reader.isCircular) throw error;
    findings.length = reported;
    Object.assign(reader, { isBroken, nodesRead, isCircular: false });
    return undefined;
  } finally {
    reader.guesses--;
  }
}

/** The graphs in the variables of the spec's files, less those that are only subgraphs or only given to the `followed` calls. */
function graphsInReach(ev: Evaluator, followed: ReadonlySet<ts.Node>): SpecValue[] {
  const { checker, sources } = ev;
  const isSubgraph = ({ parent }: ts.Node): boolean =>
    ts.isObjectLiteralElement(parent) && parent.name?.getText() === "graph";
  return sources.files.flatMap((file) => {
    const module = checker.getSymbolAtLocation(file);
    const locals = file.statements
      .filter(ts.isVariableStatement)
      .flatMap(({ declarationList }) => declarationList.declarations);
    const exported = checker.exportsOf(module).map((one) => checker.targetOf(one));
    return [
      ...new Set([...locals.flatMap(({ name }) => checker.getSymbolAtLocation(name) ?? []), ...exported]),
    ].flatMap((symbol) => {
      const declaration = symbol.valueDeclaration;
      if (!declaration || declaration.getSourceFile() !== file) return [];
      const isGraph = propertyType(checker, propertyType(checker, checker.getTypeOfSymbol(symbol), "~types"), "output");
      if (!isGraph && !/\.graph\b|toolAgent/.test(declaration.getText())) return [];
      const uses = usesOf(sources, declaration);
      const isHidden = !exported.includes(symbol) && uses.every((use) => isSubgraph(use) || followed.has(use.parent));
      return isHidden || (uses.length > 0 && uses.every(isSubgraph))
        ? []
        : graphsIn(ev, valueOfSymbol(ev, symbol, file));
    });
  });
}

function graphsIn(ev: Evaluator, value: Value): SpecValue[] {
  const found = new Set([value]);
  for (const one of found) {
    const held =
      one.kind === "object"
        ? [...one.properties].filter(([key]) => key !== "graph").map(([, property]) => property)
        : one.kind === "list"
          ? one.items
          : [];
    for (const inner of [one, ...held.map((item) => item.value)])
      for (const [, single] of ev.options(inner, ALWAYS)) found.add(single);
  }
  return [...found].filter((one) => one.kind === "spec");
}

/** At run time a callee is known by its shape. Two of one shape are one callee if they are alike, or else are imported. */
function tellApart(reader: Reader, callees: Called[]): Callee[] {
  const behaviour = ({ graph }: Callee): string =>
    JSON.stringify({ ...graph, name: "" }, (key, value: unknown) =>
      key === "span" || key === "text" ? undefined : value,
    );
  const kept: Callee[] = [];
  for (const { spec, callee } of callees) {
    const twins = callees
      .map((other) => other.callee)
      .filter((other) => JSON.stringify(other.graph.shape) === JSON.stringify(callee.graph.shape))
      // A graph that is only guessed to be called must not make an error of one that is.
      .filter((other) => other.inputs || !callee.inputs);
    const first = twins[0]!;
    if (twins.some((other) => behaviour(other) !== behaviour(callee))) {
      callee.exported = exportOf(reader, spec);
      if (!callee.exported && !callee.inputs) continue;
      if (!callee.exported) reader.refuse(finding("not-static", callee.span, { kind: "same-shape" }));
    } else if (first !== callee) {
      first.most += callee.most;
      first.ids.push(...callee.ids);
      first.inputs?.push(...(callee.inputs ?? []));
      continue;
    }
    kept.push(callee);
  }
  // The machine takes the first that fits, and one that is known by its shape alone fits its twins too.
  return kept.some(({ inputs, exported }) => !inputs && exported)
    ? kept.toSorted((a, b) => Number(!a.exported) - Number(!b.exported))
    : kept;
}
