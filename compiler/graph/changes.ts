// What is known of a graph for the sake of threads that an earlier build has saved.
import type { AccessAhead, SavedTypes, ValueType } from "../../runtime/engine/changes.js";
import type { PauseTypes } from "./accepts.js";
import type { Span } from "./span.js";

export type {
  AccessAhead,
  ListType,
  ObjectType,
  SavedTypes,
  Stage,
  StateTest,
  ValueType,
} from "../../runtime/engine/changes.js";

/** A graph's `migrate`. A part is `null` if it cannot be read without running code. */
export interface Migration {
  span: Span;
  version: number | null | undefined;
  nodes: [old: string, now: string][] | null;
  /** The text of its function, without comments or layout. */
  state: string | null | undefined;
  /** Present if it has a version, or may. */
  savedTypes?: SavedTypes;
}

/** What lies ahead of pending work, for the fields that have no initial value. */
export interface Ahead {
  reads: AccessAhead[];
  writes: AccessAhead[];
}

/** A type in the user's words, and the values that it allows. Those of a recursive type are a cycle. */
export interface SavedType {
  text: string;
  values: ValueType;
}

/** What `migrate.state` gives for one field, on any of its paths. */
export interface Given {
  /** The old fields whose value it can be, as that was. */
  moved: string[];
  /** It can be something that the function has made. */
  isMade: boolean;
  /** It can be `undefined` or `NaN`, as what is made from a field that is not there is. */
  isEmpty: boolean;
  /** The result can lack it. */
  isOptional: boolean;
}

/** What `migrate.state` does with the state of one earlier graph. */
export interface StateConversion {
  gives: Map<string, Given>;
  /** The old fields that it looks at, beside spreading them. */
  uses: Set<string>;
  /** Those of them that it does more with than move. */
  computesWith: Set<string>;
}

/** What only the type checker and the evaluator can say of a graph. A type that is not known is absent. */
export interface GraphTypes {
  holds(field: string): SavedType | undefined;
  write(field: string): SavedType | undefined;
  /** What an `each` node takes, and what it is sent. */
  payload(node: string): SavedType | undefined;
  sent(node: string): SavedType[];
  /** In the order of the node's questions. */
  answers(node: string): (SavedType & { span: Span; hasSchema: boolean })[];
  pauses(node: string): PauseTypes[];
  /** What the `inputSchema` takes for a field, if the field gets what that makes of it. */
  bySchema(field: string): ValueType | undefined;
  results(node: string): (SavedType & { span: Span; key: string | undefined })[];
  /** Nothing if the function cannot be followed. */
  conversion(fields: readonly string[], from: number | undefined): StateConversion | undefined;
}
