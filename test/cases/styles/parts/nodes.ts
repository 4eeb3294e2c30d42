export { draft, review } from "./steps.js";
