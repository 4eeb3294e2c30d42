// Reads the arguments of `new StateGraph`.
import { ts, type Type } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { entriesOf } from "./arguments.js";
import type { Argument, GraphState } from "./model.js";
import type { Schemas } from "./schemas.js";

export function emptyState(): GraphState {
  const unknown = { schema: undefined, input: undefined, output: undefined, context: undefined };
  return { channels: [], open: false, keyless: false, ...unknown };
}

export function readState(ev: Evaluator, schemas: Schemas, [first, second]: Argument[], site: ts.Node): GraphState {
  const state = emptyState();
  const [own, more] = [entriesOf(ev, first).entries, entriesOf(ev, second).entries];
  const option = (...keys: string[]): Argument | undefined =>
    keys.map((key) => own.get(key) ?? more.get(key)).find(Boolean);
  const [input, output] = [option("input"), option("output")];
  const main = option("stateSchema", "state", "channels") ?? (own.has("input") ? input : first);
  const written = ts.isNewExpression(site) ? site.typeArguments?.[0] : undefined;
  if (main) addChannels(state, schemas, main, () => written && ev.checker.getTypeFromTypeNode(written));
  else state.open = true;
  state.schema = main;
  state.input = input && addChannels(state, schemas, input);
  state.output = output && addChannels(state, schemas, output);
  state.context = option("context") ?? (schemas.isWhole(second) ? second : undefined);
  return state;
}

/** Returns the schema's keys, if they are all known. */
export function addChannels(
  state: GraphState,
  schemas: Schemas,
  schema: Argument,
  type?: () => Type | undefined,
): string[] | undefined {
  const { channels, open } = schemas.channelsOf(schema, type);
  state.channels.push(...channels.filter(({ name }) => !state.channels.some((other) => other.name === name)));
  state.open ||= open;
  return open ? undefined : channels.map(({ name }) => name);
}
