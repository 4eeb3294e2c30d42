// Node 20 cannot load TypeScript on its own.
import { createJiti } from "jiti";

export default (await createJiti(import.meta.url).import("./imports.ts")).plugin;
