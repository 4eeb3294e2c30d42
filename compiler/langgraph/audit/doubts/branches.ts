// Branches and tasks that can meet as far as their edges tell, and that the code may keep apart in its own way.
import type { Params } from "../../../diagnostics/messages.js";
import { reachable } from "../../../graph/digraph.js";
import { END, type Condition, type Route } from "../../../graph/graph.js";
import { routesOf } from "../../../graph/queries.js";
import { askedBy, testsOf } from "../../../check/model/abstract.js";
import { ENTER, place, RUN } from "../../../check/model/places.js";
import { ts } from "../../../typescript/index.js";
import { writesIn, type LangGraphNode } from "../../read/model.js";
import { FAILURE, isRead, nodeNamed, routersOf, syntaxAt, wordsOf, type Doubt, type Scene } from "./scene.js";

const COMMENTS = /\/\/.*|\/\*[^]*?\*\//g;

export function doubtOfConflict(scene: Scene, { nodes: [a, b], fields, sure }: Params<"write-conflict">): Doubt {
  if (a === b) return doubtOfTasks(scene, a, fields);
  // One outage can make both fail, so what they write on failing does meet.
  const isChosen = (name: string, field: string): boolean => {
    const node = nodeNamed(scene, name)!;
    const isAlways = node.outcomes.every(({ writes }) => writes.some((write) => write.field === field && write.sure));
    const spans = writesIn(node).flatMap((write) => (write.field === field ? write.span : []));
    const isCaught = spans.some((span) => ts.findAncestor(syntaxAt(scene, span), ts.isCatchClause));
    const maySkip = node.outcomes.some(({ writes }) => writes.length === 0) || writesIn(node).every((one) => !one.sure);
    return !isAlways && !isCaught && maySkip && !FAILURE.test(wordsOf(field));
  };
  return !sure && fields.every((field) => isChosen(a, field) && isChosen(b, field))
    ? "each of the two does nothing in some cases, and the cases may exclude each other"
    : undefined;
}

/** Whether several tasks of one node do write some channels. */
function doubtOfTasks(scene: Scene, name: string, fields: readonly string[]): Doubt {
  const { graph } = scene;
  const sends = graph.sends!.filter(({ node }) => node === name);
  const routes = routesOf(graph).filter(({ targets }) => targets.some(({ node, send }) => send && node === name));
  const isMany = routes.some(({ targets }) =>
    targets.some(({ node, count, most }) => node === name && count === "many" && most !== 1),
  );
  if (sends.length === 0) return undefined;
  const writers = (field: string): number =>
    new Set(sends.flatMap(({ writes, identity }) => ((writes?.has(field) ?? true) ? identity : []))).size;
  const isApart = (field: string): boolean =>
    writers(field) === 0 ||
    (!isMany && writers(field) === 1 && sends.some(({ writes }) => writes?.has(field) === false));
  if (fields.every(isApart)) return "with the payloads that are seen, no two tasks take a path that writes it";
  const isSingle = ({ targets }: Route): boolean => targets.filter(({ node }) => node === name).length === 1;
  if (!isMany && routes.length === 1 && routes.every(isSingle)) return "its sender starts one task at most";

  const isAlike = sends.every(({ keys }) => keys && [...keys.values()].every(({ isShared }) => isShared));
  const picks = (route: Route): boolean =>
    isSingle(route) && route.targets.some(({ node, send }) => send && node !== name);
  return isMany && isAlike && routes.every(picks)
    ? "the list chooses among nodes and gives each the same payload, so it may never name one twice"
    : undefined;
}

export function doubtOfLostResults(scene: Scene, { nodes, field }: { nodes: string[]; field: string }): Doubt {
  const node = nodes.length === 1 ? nodeNamed(scene, nodes[0]!) : undefined;
  if (!node) return undefined;
  const own = (node.written ?? []).filter((write) => write.field === field);
  const gathers = (name: string): boolean =>
    scene.graph.fields.some((one) => one.name === name && (one.combine === "concat" || one.combine === "merge"));
  const isAside =
    own.every(({ form }) => form !== "list" && form !== "object") &&
    !isRead(scene, field, node.name) &&
    !scene.graph.output?.some(({ name }) => name === field) &&
    writesIn(node).some((write) => !write.guessed && write.field !== "messages" && gathers(write.field));
  if (own.length > 0 && own.every(({ handedOn, form }) => handedOn === field && form !== "list"))
    return "the task only hands back a part of its payload";
  return own.length > 0 && isAside
    ? "the tasks' results are gathered in another channel, and no node reads this one"
    : doubtOfTasks(scene, node.name, [field]);
}

export function doubtOfRunningTwice(scene: Scene, { node: name }: Params<"runs-twice">): Doubt {
  const { graph } = scene;
  const node = nodeNamed(scene, name)!;
  const leadsHere = ({ route }: { route: Route }): boolean => route.targets.some((target) => target.node === name);
  const ways = graph.leaving!.filter(({ edge }) => edge.choices.some(leadsHere));
  const sources = ways.flatMap(({ from }) => nodeNamed(scene, from) ?? []);
  const isSent = graph.sends!.length > 0;
  if (!isSent && ways.length > 1 && ways.every(({ edge }) => !edge.choices.every(leadsHere)))
    return "each branch comes here only if its router says so, and they may never both do";

  /** Whether some channels are the results of two of the branches. */
  const awaitsAll = (fields: readonly string[]): boolean => {
    const writes = (one: LangGraphNode, field: string): boolean =>
      writesIn(one).some((write) => write.field === field && !write.guessed);
    const writers = fields.map((field) => sources.filter((one) => writes(one, field)));
    return new Set(writers.flatMap((all) => (all.length === 1 ? all : []))).size > 1;
  };
  const tested = (when: Condition): string[] => testsOf(when).flatMap(askedBy);
  const idle = node.outcomes.filter(({ writes }) => writes.length === 0);
  const waits =
    awaitsAll(idle.flatMap(({ when }) => tested(when))) ||
    (idle.length === node.outcomes.length &&
      awaitsAll(graph.leaving!.flatMap(({ from, edge }) => (from === name && edge.uses) || [])));
  return waits ? "it asks whether the branches have delivered, so it may be meant to wait by running again" : undefined;
}

/** A branch that gives up is meant to keep the join from firing. */
export function doubtOfStarvedJoin(
  scene: Scene,
  d: { node: string; ran: string[]; skipped: string[]; sure: boolean },
): Doubt {
  const { graph, flow } = scene;
  const leadsTo = ({ targets }: Route, names: readonly string[]): boolean => {
    const starts = targets.flatMap(({ node }) =>
      flow.index(node) === undefined ? [] : place(flow.index(node)!, ENTER),
    );
    const reached = reachable(starts, flow.next);
    return names.some((name) => reached.has(place(flow.index(name)!, RUN)));
  };
  const skips = graph.leaving!.flatMap(({ from, edge: { choices } }) =>
    choices.some(({ route }) => leadsTo(route, d.skipped))
      ? choices.filter(({ route }) => !leadsTo(route, d.skipped)).map(({ route }) => ({ from, route }))
      : [],
  );
  const givesUp = ({ from, route }: (typeof skips)[number]): boolean =>
    !leadsTo(route, d.ran) &&
    [
      ...route.targets.map(({ node }) => node),
      ...routersOf(scene, from).map((code) => code.getText().replace(COMMENTS, "")),
    ].some((text) => FAILURE.test(wordsOf(text)));
  const awaitsFailure = [...d.ran, ...d.skipped].some((name) => FAILURE.test(wordsOf(name)));
  // An edge into the join starts no branch of its own.
  const hasBranches = routesOf(graph).some(
    ({ targets }) => targets.filter(({ node }) => node !== END && node !== d.node).length > 1,
  );
  return hasBranches && !d.sure && !awaitsFailure && skips.length > 0 && skips.every(givesUp)
    ? "the source is skipped only where its branch gives up, which may be meant to end the run"
    : undefined;
}

export function doubtOfGoto(scene: Scene, { goto, edge }: { goto: string[]; edge: string[] }): Doubt {
  const isDeferred = (name: string): boolean =>
    nodeNamed(scene, name)?.join === true && !nodeNamed(scene, name)!.waitsFor?.length;
  return !goto.includes(END) && edge.every(isDeferred)
    ? "the edge leads to a deferred node, which waits for what the goto starts"
    : undefined;
}
