// A context for review-loop.ts that needs no model. Both roles follow a script, whatever the task is.
import type { Roles } from "../review-loop.js";

const scripted: Roles = {
  coder: (_task, reviews) => Promise.resolve(reviews.length === 0 ? "items.sort()" : "items.toSorted((a, b) => a - b)"),
  reviewer: (_task, code) =>
    Promise.resolve(code.includes("toSorted") ? "PASS" : "This sorts numbers as text, and in place."),
};

export default scripted;
