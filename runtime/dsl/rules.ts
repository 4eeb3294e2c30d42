type OneOrMore<T> = T | readonly T[];

/** What must be so whenever a node runs. A list of nodes means any of them. */
export interface Rule<State = Record<string, unknown>, Name extends string = string> {
  /** That node has finished in an earlier step of this run. Leaving by `onError` or `else` is not finishing. */
  after?: OneOrMore<Name>;
  /** With `after`: and it has done so since this node last ran. */
  fresh?: boolean;
  /** With `after`: and nothing has written these fields since it finished, or beside it in its step. */
  unchanged?: readonly (keyof State & string)[];
  /** That node has not started in this run, in this step or an earlier one. */
  notAfter?: OneOrMore<Name>;
  /** That node runs later, before the run ends. */
  followedBy?: OneOrMore<Name>;
  /** This is true of the state. */
  when?: (s: State) => boolean | null | undefined;
  /** The rest of this rule is waived where this is true of the state. */
  unless?: (s: State) => boolean | null | undefined;
}

/** By node. One inside a subgraph is named `"sub/inner"`. */
export type Rules<State = Record<string, unknown>, Name extends string = string> = {
  readonly [K in Name]?:
    OneOrMore<Rule<State, Name>> | (K extends keyof typeof Object.prototype ? (typeof Object.prototype)[K] : never);
};
