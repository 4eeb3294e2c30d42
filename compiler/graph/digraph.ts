// Algorithms on directed graphs of bare numbers. None recurses, so no graph is too deep for the stack.

export type Successors = (vertex: number) => readonly number[];

export function reachable(from: Iterable<number>, next: Successors): Set<number> {
  const seen = new Set(from);
  for (const vertex of seen) for (const successor of next(vertex)) seen.add(successor);
  return seen;
}

export function reversed(vertices: Iterable<number>, next: Successors): Successors {
  const previous = new Map<number, number[]>();
  for (const vertex of vertices) {
    for (const successor of next(vertex)) {
      if (!previous.get(successor)?.push(vertex)) previous.set(successor, [vertex]);
    }
  }
  return (vertex) => previous.get(vertex) ?? [];
}

/** A shortest way from one of `from` to a goal, with both ends. */
export function shortestPath(
  from: Iterable<number>,
  isGoal: (vertex: number) => boolean,
  next: Successors,
): number[] | undefined {
  const parents = new Map<number, number | undefined>([...from].map((vertex) => [vertex, undefined]));
  for (const vertex of parents.keys()) {
    if (isGoal(vertex)) {
      const path = [vertex];
      for (let at = parents.get(vertex); at !== undefined; at = parents.get(at)) path.push(at);
      return path.reverse();
    }
    for (const successor of next(vertex)) if (!parents.has(successor)) parents.set(successor, vertex);
  }
  return undefined;
}

/** A shortest cycle that starts at `vertex`. */
export function shortestCycle(vertex: number, next: Successors): number[] | undefined {
  const back = shortestPath(next(vertex), (at) => at === vertex, next);
  return back && [vertex, ...back.slice(0, -1)];
}

/** The vertices that `from` reaches, each after all that a depth-first search finds through it. */
export function postorder(from: Iterable<number>, next: Successors, seen = new Set<number>()): number[] {
  const order: number[] = [];
  for (const root of from) {
    if (seen.has(root)) continue;
    seen.add(root);
    const stack = [{ vertex: root, successors: next(root), at: 0 }];
    while (stack.length > 0) {
      const top = stack.at(-1)!;
      const successor = top.successors[top.at++];
      if (successor === undefined) order.push(stack.pop()!.vertex);
      else if (!seen.has(successor)) {
        seen.add(successor);
        stack.push({ vertex: successor, successors: next(successor), at: 0 });
      }
    }
  }
  return order;
}

/** The strongly connected components of what `from` reaches, each before all that it leads to. */
export function components(from: Iterable<number>, next: Successors): number[][] {
  const order = postorder(from, next).reverse();
  const previous = reversed(order, next);
  const seen = new Set<number>();
  return order.map((vertex) => postorder([vertex], previous, seen)).filter((component) => component.length > 0);
}

/** For each vertex that `root` reaches, the last other one that every path to it passes. The root has none. */
export function immediateDominators(root: number, next: Successors): Map<number, number> {
  const order = postorder([root], next).reverse();
  const rank = new Map(order.map((vertex, index) => [vertex, index]));
  const previous = reversed(order, next);
  const parents = new Map<number, number>();
  const common = (a: number, b: number): number => {
    while (a !== b) [a, b] = rank.get(a)! > rank.get(b)! ? [parents.get(a)!, b] : [a, parents.get(b)!];
    return a;
  };
  for (let changed = true; changed;) {
    changed = false;
    for (const vertex of order.slice(1)) {
      const parent = previous(vertex)
        .filter((from) => from === root || parents.has(from))
        .reduce(common);
      changed ||= parent !== parents.get(vertex);
      parents.set(vertex, parent);
    }
  }
  return parents;
}

export function isCyclic(component: readonly number[], next: Successors): boolean {
  return component.length > 1 || next(component[0]!).includes(component[0]!);
}
