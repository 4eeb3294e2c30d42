// A spec's rules, as each graph whose nodes they name sees them.
import type { Rule, Rules } from "../dsl/rules.js";
import { isField, type Machine } from "../engine/machine.js";

/** A node, behind the subgraph nodes around it. */
export type Path = readonly string[];

/** The nodes that a rule names. */
interface Named {
  /** The node that the rule is for. The list is empty in a subgraph that does not hold it. */
  node: Path[];
  after: Path[];
  notAfter: Path[];
  followedBy: Path[];
}

/** One rule in one graph. Its paths start in that graph. */
export interface Watch extends Named {
  rule: Rule;
  /** The graph that has the rule, and the name of its node there. */
  home: Machine;
  name: string;
  /** What a saved thread knows the rule by. */
  key: string;
  depth: number;
  /** The fields of `home` of which this graph has a copy. */
  shared: readonly string[];
  /** The same rule in the graph around this one, and in its subgraphs by node. */
  outer: Watch | undefined;
  inner: Map<string, Watch>;
}

const watches = new WeakMap<Machine, Watch[]>();

export function watchesOf(machine: Machine): readonly Watch[] {
  return watches.get(machine) ?? [];
}

/** Whether one of some paths is that very node, and not one inside it. */
export function names(paths: readonly Path[], node: string): boolean {
  return paths.some((path) => path.length === 1 && path[0] === node);
}

/** Gives the machines that must now follow `rules`. */
export function watch(home: Machine, rules: Rules): Set<Machine> {
  const machines = new Set<Machine>();
  const enter = (machine: Machine, own: Omit<Watch, "inner">): Watch => {
    const whole: Watch = { ...own, inner: new Map() };
    machines.add(machine);
    watches.set(machine, [...watchesOf(machine), whole]);
    const paths = [...own.node, ...own.after, ...own.notAfter, ...own.followedBy];
    for (const node of new Set(paths.filter(({ length }) => length > 1).map(([head]) => head!))) {
      const child = machine.subgraphs![node]!;
      const within = mapNamed(own, (all) =>
        all.flatMap(([head, ...rest]) => (head === node && rest.length > 0 ? [rest] : [])),
      );
      const shared = own.shared.filter(
        (field) => isField(child, field) && (child.input.includes(field) || child.output.includes(field)),
      );
      whole.inner.set(node, enter(child, { ...own, ...within, shared, depth: own.depth + 1, outer: whole }));
    }
    return whole;
  };
  const shared = Object.keys(home.fields);
  for (const [name, given] of Object.entries(rules)) {
    const keys: string[] = [];
    for (const rule of [given ?? []].flat() as Rule[]) {
      const { after = [], notAfter = [], followedBy = [] } = rule;
      const named = mapNamed({ node: name, after, notAfter, followedBy }, (one) =>
        [one].flat().map((node) => pathOf(home, node)!),
      );
      const facts: SavedRule = {
        ...named,
        fresh: !!rule.fresh,
        unchanged: [...(rule.unchanged ?? [])].sort(),
        copy: 0,
      };
      while (keys.includes(keyOf(facts))) facts.copy++;
      keys.push(keyOf(facts));
      enter(home, { ...named, rule, home, name, key: keyOf(facts), depth: 0, shared, outer: undefined });
    }
  }
  return machines;
}

/** `copy` tells apart the rules that differ only in their functions. */
type SavedRule = Named & { fresh: boolean; unchanged: string[]; copy: number };

function keyOf(rule: SavedRule): string {
  const sorted = mapNamed(rule, (paths) => paths.toSorted((a, b) => (String(a) < String(b) ? -1 : 1)));
  return JSON.stringify({ ...rule, ...sorted });
}

function mapNamed<T>(named: Record<keyof Named, T>, change: (one: T) => Path[]): Named {
  const { node, after, notAfter, followedBy } = named;
  return { node: change(node), after: change(after), notAfter: change(notAfter), followedBy: change(followedBy) };
}

/** A node of the graph itself comes first, since its name may have a slash. */
function pathOf({ nodes, subgraphs = {} }: Machine, name: string): Path | undefined {
  if (Object.hasOwn(nodes, name)) return [name];
  for (const [node, child] of Object.entries(subgraphs)) {
    const rest = name.startsWith(`${node}/`) && pathOf(child, name.slice(node.length + 1));
    if (rest) return [node, ...rest];
  }
  return undefined;
}

/** The name that `migrate.nodes` has given a saved node since. */
export function currentName({ nodes, migrate }: Machine, node: string): string {
  const successors = migrate?.nodes ?? {};
  return !Object.hasOwn(nodes, node) && Object.hasOwn(successors, node) ? successors[node]! : node;
}

function renamed(machine: Machine | undefined, [head, ...rest]: Path): Path {
  if (!machine || head === undefined) return head === undefined ? [] : [head, ...rest];
  const node = currentName(machine, head);
  return [node, ...renamed(machine.nodes[node] === "graph" ? machine.subgraphs![node] : undefined, rest)];
}

/** A saved key, with the names that `migrate.nodes` has given since. */
export function currentKey(home: Machine, key: string): string {
  const rule = JSON.parse(key) as SavedRule;
  return keyOf({ ...rule, ...mapNamed(rule, (paths) => paths.map((path) => renamed(home, path))) });
}
