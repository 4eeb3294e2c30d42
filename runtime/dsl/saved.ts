export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export type Class = abstract new (...args: never[]) => object;

/** How to save the instances of a class. `name` is stored with each, so it must stay the same. */
export interface SavedClass<T extends object = object> {
  name: string;
  type: abstract new (...args: never[]) => T;
  /** By default, the instance's own properties. */
  save?(instance: T): unknown;
  load?(saved: never): T;
  /** Recognises an instance from another copy of the class, as a package that is loaded twice has. */
  matches?(value: object): boolean;
}
