// What the parts of the spec reader share: the evaluator, the findings so far, and how to take a shape apart.
import { finding, type Finding, type Params } from "../../diagnostics/messages.js";
import type { PartKind } from "../../diagnostics/wording/source.js";
import type { Span } from "../../graph/graph.js";
import { moduleLoadedBy, setsPrototype, spanOf, ts, type Type } from "../../typescript/index.js";
import { exactItems, isLeftOut, NEVER, typeOf, type Evaluator, type SpecValue, type Value } from "../evaluate/index.js";

/** A value in a spec, and where it was written. */
export interface Part {
  value: Value;
  /** The whole of `key: value`. */
  node: ts.Node;
  key: ts.Node;
  type: () => Type | undefined;
}

/** Code that belongs to one node, edge or field. A finding of graphc's in it takes the place of TypeScript's own. */
export interface Claim {
  spans: Span[];
  /** The fault to report if TypeScript objects to this code and graphc finds nothing else. */
  suspect?: Finding | (() => Finding | undefined) | undefined;
}

/** Thrown to give up on a part of the shape, once its fault has been reported. */
export class Unreadable extends Error {}

export class Reader {
  readonly ev: Evaluator;
  readonly findings: Finding[] = [];
  readonly claims: Claim[] = [];
  /** The specs that are being read, outermost first. */
  readonly open: SpecValue[] = [];
  /** Whether some part of the shape could not be read, so that the graph is not whole. */
  isBroken = false;
  /** A graph contains itself, so TypeScript cannot type it either. */
  isCircular = false;
  isTooLarge = false;
  nodesRead = 0;
  /** Some function may call `interrupt`. */
  readonly mayPause: boolean;
  /** How many of the graphs that are being read are only guessed to be called. */
  guesses = 0;
  private readonly lateAtStart: number;

  constructor(ev: Evaluator) {
    this.ev = ev;
    this.lateAtStart = ev.lateChanges + ev.paths.late + ev.gaps.late;
    const loaded = ev.sources.files.flatMap(({ statements }) => statements.flatMap((one) => moduleLoadedBy(one) ?? []));
    for (const library of ev.libraries)
      if (loaded.some((name) => library.modules.test(name))) ev.libraryChoice.noteImport(library);
    this.mayPause = !ev.dialect && ev.sources.files.some(({ text }) => text.includes("interrupt"));
  }

  /** A function has changed a shared object, tested a new path or left a gap, so what others were seen to do no longer holds. */
  get isStale(): boolean {
    return this.ev.lateChanges + this.ev.paths.late + this.ev.gaps.late > this.lateAtStart;
  }

  report(found: Finding): void {
    const { code, file, line, column } = found;
    // A write is judged once for each thing that it can be.
    const isSaid = (one: Finding): boolean =>
      one.code === code && one.file === file && one.line === line && one.column === column;
    if (code !== "update-type" || !this.findings.some(isSaid)) this.findings.push(found);
  }

  claim(...nodes: ts.Node[]): Claim {
    const claim = { spans: nodes.map(spanOf) };
    this.claims.push(claim);
    return claim;
  }

  /** Reads one part, so that a fault in it does not hide the faults of the others. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.isBroken = true;
      return undefined;
    }
  }

  refuse(found: Finding): never {
    this.report(found);
    throw new Unreadable();
  }

  /** Gives up on code that is not valid. */
  invalid(node: ts.Node, params: Params<"type-error">): never {
    this.refuse(finding("type-error", spanOf(node), params));
  }

  /** Gives up on a value that cannot be read, or that can be and is something else. */
  notStatic(part: Part, what: PartKind): never {
    const isKnown = part.value.kind !== "unknown" && part.value.kind !== "choice";
    if (isKnown) this.invalid(valueNode(part), { kind: "invalid", part: what });
    this.refuse(finding("not-static", spanOf(valueNode(part)), { kind: "computed", part: what }));
  }

  /** The entries of an object whose keys are all known. With `allowed`, any other key is a fault. */
  entries(part: Part, what: PartKind, allowed?: readonly string[]): Map<string, Part> {
    const { value } = part;
    if (value.kind !== "object") return this.notStatic(part, what);
    if (value.unstable) this.refuse(finding("not-static", spanOf(valueNode(part)), { kind: "changed", part: what }));
    const spread = value.open === NEVER ? undefined : firstSpread(value.node);
    const entries = new Map<string, Part>();
    for (const [name, { value: held, node: key, type, getter }] of value.properties) {
      const node = entryOf(key);
      const mayBeAbsent = held.kind === "choice" && held.options.some(([, option]) => option.kind === "absent");
      if (mayBeAbsent || getter || spread)
        this.notStatic({ ...part, node: spread ?? node, value: this.ev.unknown(node) }, what);
      if (setsPrototype(key)) this.refuse(finding("not-static", spanOf(key), { kind: "prototype" }));
      if (allowed && !allowed.includes(name))
        this.invalid(key, { kind: "unknown-key", name, part: what, keys: allowed });
      if (!isLeftOut(held)) entries.set(name, { value: held, node, key, type });
    }
    if (spread) this.notStatic({ ...part, node: spread, value: this.ev.unknown(spread) }, what);
    return entries;
  }

  items(part: Part, what: PartKind): Part[] {
    const items = part.value.kind === "list" ? exactItems(this.ev, part.value, part.node) : undefined;
    if (!items)
      return this.notStatic(part.value.kind === "list" ? { ...part, value: this.ev.unknown(part.node) } : part, what);
    return items.map((value) => ({ ...part, value, node: (value.kind === "constant" && value.node) || part.node }));
  }

  constant<Type extends "string" | "number" | "boolean">(part: Part, type: Type, what: PartKind): Primitives[Type] {
    const { value } = part;
    return value.kind === "constant" && typeof value.value === type
      ? (value.value as Primitives[Type])
      : this.notStatic(part, what);
  }

  isFunction(value: Value): boolean {
    return this.ev.singles(value).every((single) => {
      if (single.kind !== "unknown") return single.kind === "function" || single.kind === "native";
      const type = typeOf(this.ev, single);
      return !type || this.ev.checker.membersOf(type).every((member) => member.getCallSignatures().length > 0);
    });
  }
}

interface Primitives {
  string: string;
  number: number;
  boolean: boolean;
}

/** The whole of `key: value`. */
export function entryOf(key: ts.Node): ts.Node {
  return ts.isObjectLiteralElement(key.parent) && key.parent.name === key ? key.parent : key;
}

export function valueNode({ node }: Part): ts.Node {
  return ts.isPropertyAssignment(node) ? node.initializer : node;
}

function firstSpread(object: ts.Node): ts.Node {
  const members = ts.isObjectLiteralExpression(object) ? [...object.properties] : [];
  return members.find((member) => ts.isSpreadAssignment(member) || ts.isComputedPropertyName(member.name)) ?? object;
}
