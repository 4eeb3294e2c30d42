// A rule is proved for runs that begin at the start. An old thread comes in midway, and may lack what the proof counts on there.
import { askedBy, testsOf } from "../check/model/abstract.js";
import type { Flow } from "../check/model/flow.js";
import { indexOf, isRun, place, placesOf, RUN, type Move } from "../check/model/places.js";
import { reachable, reversed } from "../graph/digraph.js";
import { nameOf, predicatesOf, type NodePath, type Rule } from "../graph/rules.js";
import type { Break, Change } from "./change.js";

export function compareRules(change: Change): Break[] {
  const { old, now, successorOf, nodes } = change;
  const renamed = ([head, ...rest]: NodePath): NodePath => [successorOf(head!)?.name ?? head!, ...rest];
  const keyOf = (rule: Rule, rename: typeof renamed): string => {
    const lists = [[rule.node], rule.after, rule.notAfter, rule.followedBy];
    const tests = predicatesOf(rule).map(({ text }) => text);
    return JSON.stringify([
      lists.map((paths) => paths.map(rename).map(nameOf).sort()),
      rule.fresh,
      rule.unchanged.toSorted(),
      tests,
    ]);
  };
  return (now.graph.rules ?? []).flatMap((rule): Break[] => {
    const earlier = old.graph.rules?.find((one) => keyOf(one, renamed) === keyOf(rule, (path) => path));
    const [before, after] = [earlier && dependents(old.flow, earlier), dependents(now.flow, rule)];
    const mayLack = (name: string, heir: string): boolean =>
      after.some((names, key) => names.has(heir) && !before?.[key]!.has(name));
    const at = nodes.flatMap(({ old: { name }, now: heir }) => (heir && mayLack(name, heir.name) ? name : []));
    return at.length > 0 ? [{ kind: "rule", node: nameOf(rule.node), at, isNew: !earlier, span: rule.span }] : [];
  });
}

/** For each key of a rule, the nodes at which it counts on what the run has done so far. */
function dependents(flow: Flow, rule: Rule): Set<string>[] {
  const placesAt = (paths: readonly NodePath[]): number[] => paths.map(([head]) => place(flow.index(head!)!, RUN));
  /** The nodes from which a run gets to one of `goals` with no move that `stops` picks. */
  const leadingTo = (goals: readonly number[], stops: (move: Move) => boolean): Set<string> => {
    const next = (at: number): number[] => flow.moves[at]!.filter((move) => !stops(move)).flatMap(placesOf);
    const places = [...reachable(goals, reversed(flow.live, next))];
    return new Set(places.filter((at) => at !== flow.start).map((at) => flow.nodes[indexOf(at)]!.name));
  };
  const own = placesAt([rule.node]);
  const leaves =
    (paths: readonly NodePath[]) =>
    (move: Move): boolean =>
      placesAt(paths).includes(move.from);
  const asked = new Set(predicatesOf(rule).flatMap(({ fails }) => testsOf(fails).flatMap(askedBy)));
  const tests = ({ when, from }: Move): boolean =>
    !isRun(from) && testsOf(when).some((test) => asked.has(test.variable));
  const endings = [...flow.live].filter((at) => flow.moves[at]!.some(({ ends }) => ends));
  const none = new Set<string>();
  const less = (names: Set<string>, paths: readonly NodePath[]): Set<string> =>
    new Set([...names].filter((name) => !paths.some((path) => nameOf(path) === name)));
  return [
    rule.after.length > 0 ? less(leadingTo(own, leaves(rule.after)), rule.after) : none,
    rule.notAfter.length > 0 ? leadingTo(own, () => false) : none,
    rule.when ? leadingTo(own, tests) : none,
    rule.followedBy.length > 0 ? less(leadingTo(endings, leaves(rule.followedBy)), rule.followedBy) : none,
  ];
}
