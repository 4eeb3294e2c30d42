import type { Command } from "commander";

/** Declares `audit` and `import`. */
export function declareLangGraph(_program: Command): void {}
