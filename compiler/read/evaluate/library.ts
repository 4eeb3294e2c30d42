// What the reader asks about a model library. Each has a folder in integrations/.
import type { Integration } from "../../graph/integration.js";
import type { Binding, Sources, ts, Type } from "../../typescript/index.js";
import type { Mark } from "./effects.js";
import type { Evaluator } from "./evaluator.js";
import type { CallCount, Single, Unknown, Value } from "./values.js";

/** A call of a function with no body. */
export interface ForeignCall {
  fn: Single;
  /** What it is a method of, and under which name. */
  self: Single | undefined;
  method: string | undefined;
  args: Value[];
  site: ts.Node;
  declaration: ts.Node | undefined;
  result: Type | undefined;
  /** The functions among its arguments have been followed since then. */
  mark: Mark;
}

/** What a call of a library's own function does: it `uses` a model now, or `makes` something that will. Or neither. */
export interface LibraryCall {
  uses?: CallCount;
  makes?: CallCount | undefined;
  /** It leaves the list that it is given as it is. */
  keepsList?: boolean;
  /** It changes none of its arguments. */
  keepsArguments?: boolean;
  /** Its result, where more is known of that than a type and what it `makes`. */
  gives?: Value | undefined;
}

export interface ModelLibrary {
  integration: Integration;
  /** Where a spec takes graphc's functions for it from. */
  entry: string;
  /** Its adapter meters every model of the library. Otherwise the spec must ask for each to be, and may under any adapter. */
  metersUnasked: boolean;
  /** What a project that can use it has installed. */
  package: string;
  /** A spec that imports a value from one of these modules runs under the library. */
  modules: RegExp;
  /** The meaning of a function that graphc exports for this library. */
  intrinsic(ev: Evaluator, symbol: Binding): Value | undefined;
  /** The model calls in one use of a value of this type: 1 for a model, and `Infinity` if that hangs on how it was made. */
  callsOfType(ev: Evaluator, type: Type): number;
  /** A value of no known type is taken for one of the library's if a method with such a name is called on it. */
  useMethods: RegExp;
  /** Nothing for a call that the library does not know. */
  readCall(ev: Evaluator, call: ForeignCall): LibraryCall | undefined;
  /** Whether a value that goes to code out of sight is a model that the meter may not see. With none: whether the spec has any. */
  mayBeUnmetered?(ev: Evaluator, value?: Single): boolean;
  /** Whether the library's adapter saves the instances of a class. */
  savesClass?(symbol: Binding): boolean;
  /** The function of an object that may stand in the place of a node's. */
  nodeFunctionOf?(ev: Evaluator, type: Type): Type | undefined;
  /** Whether a value of this type is a message as a history holds it. */
  isMessage(type: Type): boolean;
  /** Whether a value of this type is a message that removes none. */
  isPlainMessage?(type: Type): boolean;
  /** Whether such a message is a model's reply, or was made here with no id. */
  isNewMessage?(ev: Evaluator, message: Unknown): boolean;
  /** Whether a function gives some of the messages that it is given. */
  trimsMessages?(symbol: Binding): boolean;
  /** Where the code that a spec names would pause by other means than `run.interrupt`. */
  foreignInterrupts?(sources: Sources, spec: ts.Node): ts.Node[];
}
