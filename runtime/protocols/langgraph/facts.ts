// A run's events in LangGraph's terms, which both protocols are written from. They depend on the run's log alone, so every server
// comes to the same ones. What is costly is a function, for the stream that needs it.
import { historiesOf } from "../../agents/messages.js";
import type { Machine, Values } from "../../engine/machine.js";
import type { EventView, RunView } from "../../hosts/http/views.js";
import type { CheckpointFacts } from "../../runs/events.js";
import { toJson, wireValues } from "../messages/index.js";

/** One `node:id` for each subgraph around a fact. */
export type Namespace = readonly string[];

export interface Origin {
  namespace: Namespace;
  node: string;
  step: number;
}

export interface UpdateFact extends Origin {
  type: "update";
  update: () => Values;
}

export interface StateFact {
  type: "state";
  namespace: Namespace;
  values: () => Values;
  /** The names of its messages fields. */
  histories: readonly string[];
  /** Those of the step that has led to it. */
  updates: readonly UpdateFact[];
  /** False where a client has these values already. */
  isNews: boolean;
  /** Only the graph's own states have one. */
  checkpoint?: CheckpointFacts;
}

export interface TokenFact extends Origin {
  type: "token";
  id: string;
  chunk: unknown;
}

export type Fact =
  | { type: "started"; start: number }
  | StateFact
  | UpdateFact
  | TokenFact
  | ({ type: "custom"; data: unknown; name: string | undefined } & Origin)
  | { type: "subgraph"; namespace: Namespace; node: string; event: "started" | "completed" | "failed" | "interrupted" }
  | { type: "ended"; run: RunView };

/** A graph that is under way. */
interface Scope {
  namespace: Namespace;
  machine: Machine;
  updates: UpdateFact[];
  inner: Map<string, Scope>;
}

function once<T extends object>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Takes the events of one run in order. */
export class FactReader {
  private readonly root: Scope;
  private readonly run: number;
  private count = 0;
  private hasState = false;

  constructor(machine: Machine, run: RunView) {
    this.root = { namespace: [], machine, updates: [], inner: new Map() };
    this.run = run.number;
  }

  *read(event: EventView): Generator<Fact, void> {
    const { root } = this;
    if (event.type === "started") {
      yield* this.close(root, "interrupted");
      this.hasState = false;
      yield { type: "started", start: event.start };
    } else if (event.type === "ended") {
      const { status } = event.run;
      yield* this.close(
        root,
        status === "done" ? "completed" : /failed|crashed/.test(status) ? "failed" : "interrupted",
      );
      yield { type: "ended", run: event.run };
    } else if (event.type === "checkpoint") {
      if (event.status === "pending" || event.status === "done") yield* this.close(root, "completed");
      yield { ...this.state(root, event), isNews: event.isChanged || !this.hasState, checkpoint: event };
      this.hasState = true;
    } else if (event.type === "state") {
      const scope = yield* this.enter(event.path);
      yield* this.close(scope, "completed");
      yield this.state(scope, event);
    } else if (event.type === "update" || event.type === "token" || event.type === "custom") {
      const scope = yield* this.enter(event.path);
      const origin = { namespace: scope.namespace, node: event.node, step: event.step };
      if (event.type === "token") yield { type: "token", ...origin, id: event.messageId, chunk: event.chunk };
      else if (event.type === "custom") yield { type: "custom", ...origin, data: toJson(event.data), name: event.name };
      else {
        scope.updates.push({ type: "update", ...origin, update: once(() => wireValues(scope.machine, event.update)) });
        yield scope.updates.at(-1)!;
      }
    }
  }

  private state({ namespace, machine, updates }: Scope, event: { state(): Values }): StateFact {
    const values = once(() => wireValues(machine, event.state()));
    return {
      type: "state",
      namespace,
      values,
      histories: historiesOf(machine),
      updates: updates.splice(0),
      isNews: true,
    };
  }

  /** A subgraph is known to have started by its first event. */
  private *enter(path: readonly string[]): Generator<Fact, Scope> {
    let scope = this.root;
    for (const node of path) {
      if (!scope.inner.has(node)) {
        const { subgraphs = {} } = scope.machine;
        const namespace = [...scope.namespace, segmentOf(node, `${this.run}-${++this.count}`)];
        const machine = Object.hasOwn(subgraphs, node) ? subgraphs[node]! : scope.machine;
        scope.inner.set(node, { namespace, machine, updates: [], inner: new Map() });
        yield { type: "subgraph", namespace, node, event: "started" };
      }
      scope = scope.inner.get(node)!;
    }
    return scope;
  }

  /** Ends the subgraphs inside a graph. */
  private *close(scope: Scope, event: "completed" | "failed" | "interrupted"): Generator<Fact, void> {
    for (const [node, inner] of scope.inner) {
      yield* this.close(inner, event);
      yield { type: "subgraph", namespace: inner.namespace, node, event };
    }
    scope.inner.clear();
  }
}

/** A namespace goes into the name of an event, where these characters would end it. */
export function segmentOf(node: string, id: string): string {
  return `${node.replaceAll(/[|:\r\n]/g, encodeURIComponent)}:${id}`;
}
