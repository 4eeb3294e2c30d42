// The controls for a graph's input, from its types.
import type { Field, Graph, TypeText } from "../../graph/graph.js";
import { requiredInput } from "../../graph/queries.js";
import { samplesOf, type Sample } from "../../typescript/samples.js";
import type { Control } from "./page/protocol.js";
import { Values } from "./values.js";

interface FormItem {
  name: string;
  type: TypeText | undefined;
  required: boolean;
}

function typeName(type: TypeText | undefined): string {
  const text = type?.map((part) => (typeof part === "string" ? part : part.name)).join("") ?? "";
  return text.replace(/^\(([^()]*)\)$/, "$1").replace(/"([A-Za-z_$][\w$]*)"(?=\??: )/g, "$1");
}

function controlOf({ name, type, required }: FormItem, sample: Sample | undefined, field: Field): Control {
  const control = { name, required, type: typeName(type), text: "" };
  if (!required) control.type = control.type.replace(/ \| undefined$/, "");
  if (field.kind === "messages") return { ...control, kind: "message", type: "a message" };
  if (!sample) return { ...control, kind: "loose" };
  if (sample.literals)
    return { ...control, kind: "choice", choices: sample.literals.map((one) => JSON.stringify(one)) };
  if (!sample.primitive) return { ...control, kind: "json", text: new Values().write(sample.value) };
  const initial = field.kind === "value" ? field.initial?.value : undefined;
  return { ...control, kind: sample.primitive === "string" ? "text" : "number", text: String(initial ?? "") };
}

export function inputForm(spec: string, graph: Graph): Control[] {
  const fields = graph.fields.filter(({ name }) => graph.input?.includes(name) ?? true);
  const required = requiredInput(graph);
  const wanted = fields.map(({ name, kind, write }) => ({
    name,
    type: kind === "messages" ? undefined : write,
    required: required.includes(name),
  }));
  const types = wanted.map(({ type }) => type);
  const samples = samplesOf(spec, types);
  return wanted.map((one, at) => controlOf(one, samples[at], fields[at]!));
}
