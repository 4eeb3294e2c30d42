// What a module says of its graph for the sake of a server: what a client may send, and whose tokens it may not see.

/** A `ValueType` as a module writes it: short, and with no cycle. `unknown` also stands for what is not known. */
export type ShortType =
  | "unknown"
  | "string"
  | "number"
  | "bigint"
  | "boolean"
  | "null"
  | "undefined"
  /** Any object or list. */
  | "object"
  | { readonly among: readonly (string | number | boolean)[] }
  | ShortTemplate
  | { readonly anyOf: readonly ShortType[] }
  | { readonly listOf: ShortType }
  | { readonly items: readonly ShortType[]; readonly least: number; readonly rest?: ShortType }
  | { readonly setOf: ShortType }
  | { readonly mapOf: readonly [key: ShortType, value: ShortType] }
  | { readonly instanceOf: string }
  | ShortObject
  /** A place in `shared`. */
  | { readonly shared: number };

/** `texts` has one more than the `holes` that lie between them. */
export interface ShortTemplate {
  readonly texts: readonly string[];
  readonly holes: readonly ("string" | "number" | "bigint")[];
}

/** The keys that it must have, those that it may, and the type of all others. With no `rest` it has no others. */
export interface ShortObject {
  readonly has: ShortTypes;
  readonly may?: ShortTypes;
  readonly rest?: ShortType;
}

export type ShortTypes = Readonly<Record<string, ShortType>>;

/** One of several questions of a node. */
export interface Asked {
  readonly question?: ShortType;
  /** How many answers the visit can have had before it. Absent where that is not known. */
  readonly after?: readonly number[];
  readonly answer: ShortType;
  /** A schema checks the answer when it is used. */
  readonly hasSchema?: boolean;
}

/** What has no entry is of any type. Nodes are named as `"sub/inner"`. */
export interface Accepts {
  /** A write to each input field. */
  readonly input?: ShortTypes;
  /** The fields that the `inputSchema` judges, and what it takes for each. */
  readonly schema?: ShortTypes;
  /** By node: the type of every answer, or a list where they differ. */
  readonly answers?: Readonly<Record<string, ShortType | readonly Asked[]>>;
  /** By node and tool: the `args` that an approval may give. */
  readonly approvals?: Readonly<Record<string, ShortTypes>>;
  /** The nodes that cannot write an output field. */
  readonly private?: readonly string[];
  /** The types that are recursive, or long and used in several places. */
  readonly shared?: readonly ShortType[];
}

/** What each field holds. No module has this; `graphc dev` asks the compiler. */
export interface HeldTypes {
  readonly fields: ShortTypes;
  readonly shared: readonly ShortType[];
}
