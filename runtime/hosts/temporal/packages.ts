// Temporal's packages are optional peers, so they are loaded in a way that can say what to install.
const PACKAGES = ["activity", "client", "worker", "workflow"].map((name) => `@temporalio/${name}`).join(" ");

export async function needed<T>(loading: Promise<T>): Promise<T> {
  try {
    return await loading;
  } catch (cause) {
    if ((cause as { code?: unknown }).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    throw new Error(`graphc/temporal needs Temporal's packages; run npm install ${PACKAGES} pg`, { cause });
  }
}

/** The worker's packages are heavy, and are loaded only when one is made. */
export const sdk = await needed(import("@temporalio/client"));
