// The table of every diagnostic that a spec can get. docs/reference/diagnostics.md has the long form of each.
import { using, type FindingOf } from "./table.js";
import { CHANGES } from "./wording/changes.js";
import { COST } from "./wording/cost.js";
import { LOOPS } from "./wording/loops.js";
import { MODELS } from "./wording/models.js";
import { PAUSES } from "./wording/pauses.js";
import { ROUTES } from "./wording/routes.js";
import { RULES } from "./wording/rules.js";
import { SOURCE } from "./wording/source.js";
import { STATE } from "./wording/state.js";

export const TABLE = { ...SOURCE, ...ROUTES, ...LOOPS, ...COST, ...MODELS, ...STATE, ...PAUSES, ...RULES, ...CHANGES };

/** The codes that only another table gives. They are public, and a comment in any file may name them. */
const RESERVED = ["goto-and-edge", "starved-join", "subgraph-echo"] as const;

export type Code = keyof typeof TABLE | (typeof RESERVED)[number];
export type Finding = FindingOf<typeof TABLE>;
export type Params<C extends Finding["code"]> = Extract<Finding, { code: C }>["params"];

export const CODES = [...Object.keys(TABLE), ...RESERVED] as Code[];
export const { finding, diagnosticOf } = using(TABLE);
