// A run's facts as the events of the thread protocol.
import type { Values } from "../../engine/machine.js";
import type { RunView } from "../../hosts/http/views.js";
import { partsOf, readMessage } from "../messages/index.js";
import { Blocks } from "./blocks.js";
import { checkpointId, EMPTY } from "./checkpoints.js";
import { segmentOf, type Fact, type Namespace, type StateFact, type TokenFact } from "./facts.js";
import { interruptsJson } from "./interrupts.js";
import { taskEvents } from "./modes.js";
import { errorOf, messagesIn, NewMessages, ToolEvents } from "./new-messages.js";
import { checkpointMetadata, detailsOf, errorJson } from "./shapes.js";

export interface ThreadEvent {
  method: string;
  namespace: Namespace;
  /** It is called only for an event that is sent. */
  data: () => unknown;
  node?: string;
  /** Where that is not its method. */
  channel?: string;
}

/** A message whose tokens are coming. It has a namespace of its own, since a client takes one at a time in each. */
interface OpenMessage {
  namespace: Namespace;
  node: string;
  blocks: Blocks;
}

function event(method: string, namespace: Namespace, data: Values): ThreadEvent {
  return { method, namespace, data: () => data };
}

/** What a client is told as soon as a run is queued. */
export function openingEvents(run: RunView, graph: string): ThreadEvent[] {
  const { answered } = detailsOf(run);
  const running = event("lifecycle", [], { event: "running", graph_name: graph });
  if (!answered) return [running];
  return [running, { ...event("input.answered", [], { interrupt_ids: answered }), channel: "input" }];
}

export function closingEvents({ status, error, interrupts }: RunView, graph: string): ThreadEvent[] {
  const asked = interruptsJson(interrupts).map(({ id, value }) => ({
    ...event("input.requested", [], { interrupt_id: id, payload: value }),
    channel: "input",
  }));
  const end =
    status === "failed" || status === "crashed"
      ? { event: "failed", error: errorJson(error).message }
      : { event: status === "done" ? "completed" : "interrupted" };
  return [...asked, event("lifecycle", [], { ...end, graph_name: graph })];
}

/** Takes the facts of one run in order, and gives the events between its opening and its closing. */
export class ThreadEvents {
  private readonly run: RunView;
  private readonly open = new Map<string, OpenMessage>();
  /** The messages of the graph's own nodes that have been streamed since its last state. */
  private readonly unsaved = new Map<string, Blocks>();
  private readonly messages = new NewMessages();
  private readonly tools = new ToolEvents();
  private readonly tasks = taskEvents();
  private last: StateFact | undefined;
  private count = 0;

  constructor(run: RunView) {
    this.run = run;
  }

  read(fact: Fact): ThreadEvent[] {
    return [...this.eventsOf(fact), ...this.tasks(fact).map((data) => ({ method: "tasks", namespace: [], data }))];
  }

  private eventsOf(fact: Fact): ThreadEvent[] {
    switch (fact.type) {
      case "started":
      case "ended":
        return this.finish([]);
      case "token":
        this.messages.seen.add(fact.id);
        return this.token(fact);
      case "state":
        return [...this.replies(fact), ...this.finish(fact.namespace), ...this.toolEvents(fact), ...this.state(fact)];
      case "update":
        return [{ method: "updates", namespace: fact.namespace, node: fact.node, data: fact.update }];
      case "custom": {
        const { namespace, name, data: payload } = fact;
        return [{ ...event("custom", namespace, { name, payload }), ...(name && { channel: `custom:${name}` }) }];
      }
      case "subgraph": {
        const lifecycle = event("lifecycle", fact.namespace, { event: fact.event, graph_name: fact.node });
        return [...this.finish(fact.namespace), lifecycle];
      }
    }
  }

  private token({ id, node, namespace: around, chunk }: TokenFact): ThreadEvent[] {
    const events: ThreadEvent[] = [];
    if (!this.open.has(id)) {
      const namespace = [...around, segmentOf(node, `${this.run.number}-m${++this.count}`)];
      const blocks = new Blocks();
      this.open.set(id, { namespace, node, blocks });
      if (around.length === 0) this.unsaved.set(id, blocks);
      events.push(event("lifecycle", namespace, { event: "started", graph_name: node }));
      events.push(event("messages", namespace, { event: "message-start", role: "ai", id }));
    }
    const { namespace, blocks } = this.open.get(id)!;
    return [...events, ...blocks.read(chunk).map((data) => event("messages", namespace, data))];
  }

  /** A reply that has had no tokens is one token. A client would prefer that to the state's, so one with a file is left to the state. */
  private replies(state: StateFact): ThreadEvent[] {
    return this.messages.read(state).flatMap(({ message, ...origin }) => {
      if (message.type !== "ai" || partsOf(readMessage(message), "file").length > 0) return [];
      return this.token({ ...origin, type: "token", id: String(message.id), chunk: message });
    });
  }

  /** Ends the messages in a graph, and in those inside it. */
  private finish(around: Namespace): ThreadEvent[] {
    return [...this.open].flatMap(([id, { namespace, node, blocks }]) => {
      if (around.some((segment, at) => segment !== namespace[at])) return [];
      this.open.delete(id);
      const ends = [...blocks.finish(), { event: "message-finish" }].map((data) => event("messages", namespace, data));
      return [...ends, event("lifecycle", namespace, { event: "completed", graph_name: node })];
    });
  }

  private toolEvents(state: StateFact): ThreadEvent[] {
    return this.tools.read(state).map(({ namespace, id, name, input, result }) => {
      const message = result && errorOf(result);
      const end = message === undefined ? { event: "tool-finished", output: result } : { event: "tool-error", message };
      const data = result ? end : { event: "tool-started", tool_name: name, input };
      return event("tools", [...namespace, segmentOf("tools", id)], { ...data, tool_call_id: id });
    });
  }

  private state(state: StateFact): ThreadEvent[] {
    const { namespace, checkpoint: facts } = state;
    const values = { method: "values", namespace, data: state.values };
    if (!facts) return [values];
    const retraction = this.retraction(state);
    if (!state.isNews && retraction.length === 0) return [];
    const { source, step } = checkpointMetadata(facts.checkpoint);
    const ids = { id: checkpointId(facts.checkpoint), parent_id: checkpointId(facts.parent ?? EMPTY) };
    return [...retraction, event("checkpoints", [], { ...ids, step, source }), values];
  }

  /**
   * A client keeps a streamed message until it has been in one state and is not in the next. So those that the thread has not
   * kept, as after a crash or a retry, are first sent in a state: the one that the client is showing.
   */
  private retraction(state: StateFact): ThreadEvent[] {
    const { last = state, unsaved } = this;
    this.last = state;
    if (unsaved.size === 0) return [];
    for (const { id } of messagesIn(state)) unsaved.delete(id as string);
    const dropped = [...unsaved].map(([id, blocks]) => blocks.message(id));
    unsaved.clear();
    const field = state.histories.find((name) => name in state.values());
    if (field === undefined || dropped.length === 0) return [];
    const data = (): Values => ({ ...last.values(), [field]: [last.values()[field] ?? [], dropped].flat() });
    return [{ method: "values", namespace: [], data }];
  }
}
