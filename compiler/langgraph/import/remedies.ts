// What to do about each finding of the checks that comes from a difference of language, and not from a fault.
import type { Analysis } from "../../check/index.js";
import { memo } from "../../graph/collections.js";
import type { Finding } from "../../diagnostics/messages.js";
import { listOf, quote } from "../../diagnostics/words.js";
import type { Graph } from "../../graph/graph.js";
import { edgesOf, requiredInput } from "../../graph/queries.js";
import type { CompiledSpec } from "../../compile.js";
import type { Draft, Forms, ImportNote, SourceLine } from "../translate/model.js";
import type { Additions } from "./spec.js";

export class Remedies {
  readonly forms: Forms = { optional: new Set(), unchecked: new Set(), reduced: new Set(), narrowed: new Set() };
  readonly additionsTo = memo<number, Additions>(() => ({ limits: new Map(), ends: new Set(), input: undefined }));

  /** The fields that a caller must give, by spec. */
  private readonly required = memo<number, Set<string>>(() => new Set());
  /** The fields that were last made optional because they can be read unset, and the type errors before that. */
  private trial: { fields: string[]; errors: number } | undefined;
  private isChanged = false;

  /** Says whether anything has changed, so that the specs must be checked again. */
  apply(drafts: readonly Draft[], verdicts: readonly (CompiledSpec | undefined)[]): boolean {
    this.isChanged = false;
    const all = verdicts.flatMap((verdict) => verdict?.diagnostics ?? []);
    const errors = all.filter(({ code }) => /^(type-error|update-type|send-payload|reducer-type)$/.test(code)).length;
    const { trial } = this;
    this.trial = undefined;
    if (trial && errors > trial.errors) {
      // Other code takes them to be set, as LangGraph's types let it.
      for (const field of trial.fields) this.forms.optional.delete(field);
      for (const field of trial.fields) this.forms.unchecked.add(field);
      return true;
    }
    const fields = drafts.flatMap((draft) => draft.fields.map(({ name }) => name));
    const reduced = this.forms.reduced.size;
    for (const found of verdicts.flatMap((one) => one?.findings ?? [])) this.mendForm(found, fields);
    // Each round reads the specs anew, so the loops are mended in this one too, unless a new reducer changes what ends them.
    if (this.forms.reduced.size === reduced) {
      if (!this.isChanged) this.mendUnset(drafts, verdicts, errors);
      verdicts.forEach((verdict, at) => verdict?.analysis && this.mendShape(drafts[at]!, verdict.analysis, at));
    }
    return this.isChanged;
  }

  notes(drafts: readonly Draft[]): ImportNote[] {
    const noted = new Set<string>();
    return drafts.flatMap((draft, at): ImportNote[] => {
      const { limits, input } = this.additionsTo(at);
      const required = [...this.required(at)];
      const refused = draft.fields.map(({ name }) => name).filter((name) => input && !input.includes(name));
      const rules = [
        ...(required.length > 0 ? [`a caller must give ${listOf(required)}`] : []),
        ...(refused.length > 0 ? [`cannot give ${listOf(refused, "or")}`] : []),
      ];
      const unchecked = draft.fields.filter(
        ({ name }) => this.forms.unchecked.has(name) && noted.size < noted.add(name).size,
      );
      const limited = draft.nodes
        .filter(({ name }) => limits.has(name))
        .map((node) => {
          const reason =
            limits.get(node.name) === Infinity
              ? "any number of tasks can be sent to it; a number would bound the cost"
              : "only recursionLimit stopped its loop; past that the run fails, or with { max, else: END } it ends";
          return note(node, "added", `${quote(node.name)} has limit: ${limits.get(node.name)}, since ${reason}`);
        });
      return [
        ...limited,
        ...(rules.length > 0 ? [note(draft, "decide", `by its \`input\`, ${rules.join(", and ")}`)] : []),
        ...unchecked.map((field) =>
          note(
            field,
            "decide",
            `${quote(field.name)} can be unset though its type says not, as in LangGraph; give it an initial value in place of \`undefined!\``,
          ),
        ),
      ];
    });
  }

  private add(set: Set<string>, name: string): void {
    this.isChanged ||= !set.has(name);
    set.add(name);
  }

  /** A write or a payload that LangGraph takes and the plainest form of a field or a node does not. */
  private mendForm({ code, params }: Finding, fields: readonly string[]): void {
    const { optional, reduced } = this.forms;
    const add = (form: Set<string>, field: string): unknown => fields.includes(field) && this.add(form, field);
    const allowsUndefined = (typeText: string): boolean => /\bundefined$/.test(typeText);
    if (code === "send-payload" && params.kind === "type") this.add(this.forms.narrowed, params.node);
    if (code === "write-conflict") for (const field of params.fields) add(reduced, field);
    if (code === "update-type" && params.kind === "write")
      add(allowsUndefined(params.found) ? optional : reduced, params.field);
    if (code !== "reducer-type" || params.kind !== "subgraph") return;
    if (params.mismatch.kind === "input" && allowsUndefined(params.mismatch.outer)) add(optional, params.field);
  }

  private mendUnset(drafts: readonly Draft[], verdicts: readonly (CompiledSpec | undefined)[], errors: number): void {
    const unset: string[] = [];
    verdicts.forEach((verdict, at) => {
      if (verdict?.analysis) unset.push(...this.mendReads(drafts[at]!, verdict.analysis, at));
    });
    if (unset.length > 0) this.trial = { fields: unset, errors };
    for (const field of unset) this.add(this.forms.optional, field);
  }

  /** Makes a field that is read before it is written a required input, or else gives it back to be made optional. */
  private mendReads(draft: Draft, { graph, dataFlow }: Analysis, at: number): string[] {
    const written = new Set(writtenIn(graph));
    const isTested = (name: string): boolean => draft.fields.some((field) => field.name === name && field.isTested);
    const early = dataFlow.earlyReads;
    const isNeeded = (name: string): boolean =>
      !isTested(name) && (!written.has(name) || early.some(({ field, sure }) => field === name && sure));
    const asked = draft.input ? requiredInput(graph) : [];
    const unset = [...new Set([...early.map(({ field }) => field), ...asked])];
    const needed = unset.filter((name) =>
      draft.input
        ? asked.includes(name) && !isTested(name) && !(written.has(name) && !isRead(graph, name))
        : isNeeded(name),
    );
    const required = this.required(at);
    for (const name of needed) required.add(name);
    const loose = unset.filter((name) => !needed.includes(name));
    if (!draft.input && required.size > 0) {
      // A counter that a caller can set ends no loop, but a subgraph must be handed all that it shares.
      const compared = graph.nodes.flatMap((node) => [node, ...edgesOf(node)]).flatMap(({ body }) => body.comparisons);
      const isCounter = (name: string): boolean =>
        at === 0 && written.has(name) && compared.some(({ variable, kind }) => variable === name && kind === "bound");
      const input = graph.fields
        .filter(
          ({ name, hasInitial, allowsUndefined, numeric }) =>
            required.has(name) ||
            loose.includes(name) ||
            ((hasInitial || allowsUndefined) && !(numeric && isCounter(name))),
        )
        .map(({ name }) => name);
      this.isChanged ||= String(input) !== String(this.additionsTo(at).input);
      this.additionsTo(at).input = input;
    }
    return loose.filter((name) => !this.forms.optional.has(name) && !this.forms.unchecked.has(name));
  }

  private mendShape(draft: Draft, { graph, findings }: Analysis, at: number): void {
    const { limits, ends } = this.additionsTo(at);
    const limit = (name: string | undefined, most: number): void => {
      if (name === undefined || limits.has(name)) return;
      limits.set(name, most);
      this.isChanged = true;
    };
    for (const { code, params } of findings) {
      if (code === "dead-end") this.add(ends, params.node);
      if (code === "unbounded-fanout") limit(params.node, Infinity);
      if (code !== "unbounded-loop") continue;
      // No node can run more often than there are steps, so this refuses no run that one call of LangGraph allowed.
      const candidates = graph.nodes.filter(
        ({ name, kind }) => params.cycle.includes(name) && kind !== "each" && !limits.has(name),
      );
      limit(candidates[0]?.name, draft.recursionLimit);
    }
  }
}

function note({ file, line }: SourceLine, kind: ImportNote["kind"], message: string): ImportNote {
  return { file, line, kind, message };
}

function writtenIn({ nodes }: Graph): string[] {
  return nodes.flatMap(({ outcomes, child }) => [
    ...outcomes.flatMap(({ writes }) => writes.map(({ field }) => field)),
    ...(child ? writtenIn(child) : []),
  ]);
}

/** Whether the first node reads a field. */
function isRead({ nodes, start }: Graph, name: string): boolean {
  const first = start.choices.flatMap(({ route }) => route.targets.map(({ node }) => node));
  return nodes.some((node) => first.includes(node.name) && node.body.reads.some(({ field }) => field === name));
}
