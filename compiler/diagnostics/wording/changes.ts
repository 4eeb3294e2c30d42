// Diagnostics about what a change does to saved threads.
import { entry } from "../table.js";

export const CHANGES = {
  "breaks-threads": entry("error", (d: { ref: string }) => ({
    message: `a thread that ${d.ref} has saved does not fit`,
  })),
};
