// Records the calls of a builder's methods.
import { END, START } from "../../graph/graph.js";
import type { ts } from "../../typescript/index.js";
import { uncounted } from "../../read/evaluate/call-counts.js";
import { constant, native, UNDEFINED, type Native, type Value } from "../../read/evaluate/values.js";
import { entriesOf, isLeftOut, itemsIn, only, taking, withMembers } from "./arguments.js";
import type { Library } from "./library.js";
import type { Builder, Argument, Name, RouterCall, BuilderCall } from "./model.js";
import { attemptsIn } from "./retries.js";
import { addChannels } from "./state.js";
import type { Unread } from "./unread.js";

/** The methods that change a graph's shape. */
export const BUILDING = /^(addNode|addEdge|addConditionalEdges|addSequence|setEntryPoint|setFinishPoint)$/;

export function builderValue(library: Library, builder: Builder): Native {
  const self: Native = withMembers((method) => {
    if (method === "validate") return native(() => self);
    if (method === "setNodeDefaults") return taking(([options]) => (setDefaults(library, builder, options), self));
    if (method !== "compile" && !BUILDING.test(method)) return undefined;
    return taking((args, site) => {
      // A graph that a node builds for itself is read from its own function.
      if (library.ev.now.phase === 0) new Recorder(library, builder, site).record(method, args);
      return method === "compile" ? compiledValue(library, builder) : self;
    });
  });
  library.objects.set(self, { builder });
  return self;
}

function setDefaults({ ev }: Library, builder: Builder, options: Argument | undefined): void {
  const { entries, open } = entriesOf(ev, options);
  const given = [builder.defaults?.attempts, attemptsIn(ev, options)].filter((count) => count !== undefined);
  builder.defaults = {
    attempts: given.includes(null) ? null : given.length > 0 ? Math.max(...(given as number[])) : undefined,
    hasHandler: open || entries.has("errorHandler") || builder.defaults?.hasHandler === true,
  };
}

function compiledValue(library: Library, compiled: Builder): Native {
  const self: Native = withMembers(
    (key) => {
      compiled.isRetried ||= key === "withRetry";
      return /^with(Config|Retry)$/.test(key) ? native(() => self) : undefined;
    },
    // It is called as a node only where it is not read as a subgraph.
    (_, site) => (library.ev.modelCalls.add(uncounted("not-followed", site), site), UNDEFINED),
  );
  library.objects.set(self, { compiled });
  return self;
}

class Recorder {
  private readonly library: Library;
  private readonly builder: Builder;
  private readonly site: ts.Node;

  constructor(library: Library, builder: Builder, site: ts.Node) {
    this.library = library;
    this.builder = builder;
    this.site = site;
  }

  record(method: string, args: Argument[]): void {
    const { ev } = this.library;
    const nothing: Argument = { value: UNDEFINED, syntax: this.site };
    const [first = nothing, second = nothing, third] = args;
    const fixed = (text: string): Name => ({ text, syntax: this.site });
    if (method !== "compile" && ev.now.repetitions.some(({ once }) => !once)) this.gap("loop", this.site);
    switch (method) {
      case "addNode":
        if (args.length > 1) this.node(first, second, third);
        else this.nodes(first);
        return;
      case "addSequence":
        return this.nodes(first).forEach(
          (to, at, all) => at > 0 && this.add({ kind: "edge", from: [all[at - 1]!], to }),
        );
      case "addEdge":
        return this.add({ kind: "edge", from: this.names(first), to: this.name(second) });
      case "setEntryPoint":
        return this.add({ kind: "edge", from: [fixed(START)], to: this.name(first) });
      case "setFinishPoint":
        return this.add({ kind: "edge", from: [this.name(first)], to: fixed(END) });
      case "addConditionalEdges": {
        const { entries } = entriesOf(ev, first);
        return this.add({
          kind: "router",
          from: this.name(entries.get("source") ?? first),
          router: entries.get("path") ?? second,
          paths: this.paths(entries.get("pathMap") ?? third),
        });
      }
      default: {
        const options = entriesOf(ev, first).entries;
        const breakpoints = ["interruptBefore", "interruptAfter"]
          .flatMap((key) => (options.has(key) ? (itemsIn(ev, options.get(key)!) ?? []) : []))
          .flatMap(({ value }) => (value.kind === "constant" ? String(value.value) : []));
        const possible = ["interruptBefore", "interruptAfter"]
          .flatMap((key) => options.get(key) ?? [])
          .flatMap(({ value, syntax }) => ev.singles(value).map((single) => ({ value: single, syntax })))
          .flatMap((given) => (isLeftOut(ev, given) ? [] : (itemsIn(ev, given) ?? given)))
          .map(({ value }) => (value.kind === "constant" ? String(value.value) : undefined));
        const mayStopAt = possible.every((name) => name !== undefined) ? possible : undefined;
        return this.add({ kind: "compile", options, breakpoints, mayStopAt });
      }
    }
  }

  private add(made: BuilderCall): void {
    const { ev, touched } = this.library;
    const call = { ...made, site: this.site, guard: ev.now.guard };
    // A function that adds to a shared builder may be followed from several of its callers.
    const same = this.builder.calls.find((other) => other.site === call.site && keyOf(other) === keyOf(call));
    if (same) same.guard = ev.guards.or(same.guard, call.guard);
    else this.builder.calls.push(call);
    touched.push(this.builder);
  }

  private gap(cause: Unread["cause"], syntax: ts.Node): void {
    this.builder.gaps.push({ cause, syntax });
  }

  private name({ value, syntax }: Argument): Name {
    const { ev } = this.library;
    const single = only(ev, value);
    if (single?.kind === "constant" && typeof single.value === "string") return { text: single.value, syntax };
    const isEither = ev.options(value).every(([, one]) => one.kind === "constant" && typeof one.value === "string");
    this.gap(isEither ? "conditional" : "name", syntax);
    return { text: `<${syntax.getText().replace(/\s+/g, " ").slice(0, 40)}>`, syntax };
  }

  private names(given: Argument): Name[] {
    return (itemsIn(this.library.ev, given) ?? [given]).map((item) => this.name(item));
  }

  private node(given: Argument, action: Argument, settings?: Argument): Name {
    const { ev, objects, schemas } = this.library;
    const name = this.name(given);
    const options = entriesOf(ev, settings).entries;
    const [ends, input] = [options.get("ends"), options.get("input")];
    if (input) addChannels(this.builder.state, schemas, input);
    const single = only(ev, action.value);
    const { compiled, toolNode } = (single && objects.get(single)) ?? {};
    const targets = isLeftOut(ev, ends) ? [] : this.names(ends!);
    const attempts = attemptsIn(ev, settings);
    this.add({ kind: "node", name, action, options, ends: targets, attempts, subgraph: compiled, toolNode });
    return name;
  }

  /** An object of nodes, or a list of `[name, action, options]`. */
  private nodes(given: Argument): Name[] {
    const { ev } = this.library;
    const rows = itemsIn(ev, given)?.map((row) => itemsIn(ev, row));
    if (rows?.every((row) => row !== undefined && row.length > 1))
      return rows.map((row) => this.node(row![0]!, row![1]!, row![2]));
    const { entries, open } = entriesOf(ev, given);
    if (open) this.gap("nodes", given.syntax);
    return [...entries].map(([name, action]) => this.node({ value: constant(name), syntax: action.key }, action));
  }

  private paths(given: Argument | undefined): RouterCall["paths"] {
    const { ev } = this.library;
    if (!given || isLeftOut(ev, given)) return undefined;
    const listed = itemsIn(ev, given)?.map((item) => this.name(item));
    if (listed) return listed.map((to) => ({ label: to.text, to, syntax: to.syntax }));
    const { entries, open } = entriesOf(ev, given);
    if (open) this.gap("path-map", given.syntax);
    const isThere = (value: Value): boolean => ev.options(value).every(([, single]) => single.kind !== "absent");
    return [...entries].map(([label, row]) => {
      if (!isThere(row.value)) this.gap("path-map", given.syntax);
      return { label, to: this.name(row), syntax: row.key };
    });
  }
}

/** Equal for calls that give a graph the same shape. */
export function keyOf(call: BuilderCall): string {
  return JSON.stringify([call.kind, ...namesIn(call).map(({ text }) => text)]);
}

function namesIn(call: BuilderCall): Name[] {
  if (call.kind === "node") return [call.name];
  if (call.kind === "edge") return [...call.from, call.to];
  return call.kind === "router" ? [call.from, ...(call.paths ?? []).map(({ to }) => to)] : [];
}
