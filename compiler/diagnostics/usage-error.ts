/** A fault in how graphc was called or in its surroundings, and not in a spec. The command line exits with status 2. */
export class UsageError extends Error {
  override name = "UsageError";
}
