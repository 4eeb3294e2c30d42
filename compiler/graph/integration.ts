/**
 * What a generated module imports for a model library. Beside the names here, `runtime` exports `addMessages` and the
 * types `Message`, `MessagesWrite` and `TokenEvent`.
 */
export interface Integration {
  runtime: string;
  /** Its `Adapter`. */
  adapter: string;
  /** The call option that goes to the adapter, and its type. The module imports the library's types under that name. */
  option: { name: string; type: string };
}
