// What checkpointers and stores share in how they use a database.
import { GraphError, invalidInput, messageOf, show } from "../dsl/errors.js";
import type { Class, SavedClass } from "../dsl/saved.js";

/** Runs a call to a database, and gives its failure the code `storage`. */
export async function stored<T>(doing: string, call: () => T | Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    if (cause instanceof GraphError) throw cause;
    const reason = messageOf(cause) || (cause as { code?: string }).code;
    throw new GraphError("storage", `The storage failed to ${doing}: ${reason}`, { cause });
  }
}

/** How a database is opened. Only `create` makes a file or a table, and `read` writes nothing at all. */
export type Access = "create" | "write" | "read";

export interface SavingOptions {
  /** The classes whose instances may be saved. Loading builds no other. */
  classes?: readonly (Class | SavedClass)[] | undefined;
  /** At least 32 random bytes. With it, everything but ids, namespaces and keys is encrypted at rest. */
  key?: string | Uint8Array | undefined;
}

/** A misspelt `key` would leave the data in the clear, so no unknown option is let by. */
export function refuseUnknown(options: object, known: readonly string[]): void {
  refuseOthers(options, [...known, "classes", "key"]);
}

export function refuseOthers(options: object, known: readonly string[]): void {
  // A string here may be a key, which must stay out of the message.
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw invalidInput(`The options must be an object with any of ${known.join(", ")}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw invalidInput(`There is no option ${show(unknown)}; there are ${known.join(", ")}`);
}

/** Makes something that takes over a storage, and closes the storage if its options are refused. */
export async function closingOnError<T>(storage: { close(): Promise<void> }, make: () => T | Promise<T>): Promise<T> {
  try {
    return await make();
  } catch (error) {
    await storage.close();
    throw error;
  }
}
