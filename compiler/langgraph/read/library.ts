// The meaning of what LangGraph exports.
import { END, START } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import { dslMember } from "../../read/evaluate/dsl.js";
import type { Guard } from "../../read/evaluate/guards.js";
import { constant, native, UNDEFINED, type Native, type Single, type Value } from "../../read/evaluate/values.js";
import { entriesOf, isLeftOut, taking, withMembers } from "./arguments.js";
import { builderValue } from "./builder.js";
import type { ProjectEvaluator } from "./evaluator.js";
import type { Builder, Argument, GraphState } from "./model.js";
import { Schemas } from "./schemas.js";
import { emptyState, readState } from "./state.js";
import type { Stub } from "./stubs.js";

export interface LibraryObject {
  builder?: Builder;
  compiled?: Builder;
  toolNode?: Argument[];
}

export class Library {
  readonly builders: Builder[] = [];
  /** The builder of each call so far, to tell which were at work in code that had to be given up. */
  readonly touched: Builder[] = [];
  readonly objects = new WeakMap<Single, LibraryObject>();
  /** The `new Command`s that are addressed to the parent graph. */
  readonly toParent = new Set<ts.Node>();
  /** What must hold of the state for each `Send` that the function being followed makes in a loop. */
  readonly sendConditions = new Set<Guard>();
  readonly schemas: Schemas;
  readonly ev: ProjectEvaluator;

  constructor(ev: ProjectEvaluator) {
    this.ev = ev;
    this.schemas = new Schemas(ev);
  }

  module(stub: Stub, site: ts.Node): Value {
    return stub === "zod" ? this.schemas.zod() : withMembers((name) => this.exported(name, site));
  }

  exported(name: string, site: ts.Node): Value | undefined {
    const { ev } = this;
    switch (name) {
      case "START":
      case "END":
        return constant(name === "END" ? END : START, site);
      case "StateGraph":
        return taking((args, at) => this.builder(readState(ev, this.schemas, args, at), at));
      case "MessageGraph":
        return native((_, at) => this.builder({ ...emptyState(), open: true, keyless: true }, at));
      case "Command":
        return withMembers(
          (key) => (key === "PARENT" ? constant("__parent__") : undefined),
          taking(([options], at) => this.command(options, at)).call,
        );
      case "Send":
        return native(([to = UNDEFINED, payload = UNDEFINED], node) => {
          for (const [guard] of ev.now.repetitions.length > 0 ? ev.options(to) : [])
            this.sendConditions.add(ev.guards.project(guard));
          return { kind: "send", to, payload, node, type: () => undefined };
        });
      case "Overwrite":
        return native(([value = UNDEFINED]) => ({ kind: "overwrite", value }));
      case "interrupt":
        return native((args, at) => (dslMember(ev, { kind: "run" }, "interrupt") as Native).call(args, at));
      case "toolsCondition":
        return native(() => ev.anyOf([constant("tools", site), constant(END, site)]));
      case "ToolNode":
        return taking((toolNode) => {
          const node = native((_, at) => {
            ev.modelCalls.addCalls(ev.modelCalls.callsOfTools(toolNode[0]?.value ?? UNDEFINED), at);
            return ev.unknown(at);
          });
          this.objects.set(node, { toolNode });
          return node;
        });
      case "RunnableLambda":
        return withMembers(
          (key) => (key === "from" ? native(([fn = UNDEFINED]) => fn) : undefined),
          taking(([options], at) => entriesOf(ev, options).entries.get("func")?.value ?? ev.unknown(at)).call,
        );
      default:
        return this.schemas.exported(name, site);
    }
  }

  private builder(state: GraphState, site: ts.Node): Value {
    const builder: Builder = { site, state, calls: [], gaps: [], guard: this.ev.now.guard };
    if (this.ev.now.phase === 0) {
      this.builders.push(builder);
      this.touched.push(builder);
    }
    return builderValue(this, builder);
  }

  private command(options: Argument | undefined, node: ts.Node): Value {
    const { ev } = this;
    const part = (key: string): Value =>
      ev.each(options?.value ?? UNDEFINED, (value) => {
        const { entries, open } = entriesOf(ev, { value, syntax: node });
        const held =
          entries.get(key)?.value ?? (open && key !== "graph" ? ev.ofType(node, () => undefined) : UNDEFINED);
        return ev.each(held, (single) => (single.kind === "absent" ? UNDEFINED : single));
      });
    if (!isLeftOut(ev, { value: part("graph"), syntax: node })) this.toParent.add(node);
    return { kind: "goto", to: part("goto"), update: part("update"), node };
  }
}
