import type { Command } from "commander";

/** Declares `draw` and `dev`. */
export function declarePictures(_program: Command): void {}
