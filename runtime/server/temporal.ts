import type { Client, createClient } from "../hosts/temporal/client.js";
import type { Checkpointer } from "../threads/checkpointer.js";
import type { ServerOptions } from "./options.js";

/** A bundler does not follow a name that is no literal, so a server that is not on Temporal needs none of its packages. */
const ENTRY = "graphc/temporal";

export async function connectTemporal(
  given: NonNullable<ServerOptions["temporal"]>,
  checkpointer: Checkpointer,
): Promise<Client> {
  const temporal = (await import(/* webpackIgnore: true */ /* @vite-ignore */ ENTRY)) as {
    createClient: typeof createClient;
  };
  return temporal.createClient({
    ...(typeof given === "string" ? { connection: { address: given } } : given),
    checkpointer,
  });
}
