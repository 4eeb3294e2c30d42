// One line on a terminal that says how far a build is. A log gets nothing.
import { plural } from "../../diagnostics/words.js";
import type { Progress } from "../../project/incremental.js";

const CLEAR = "\r\u001b[K";

export function progressLine(): { show: (progress: Progress) => void; clear: () => void } {
  let isShown = false;
  return {
    show({ doing, done, total }) {
      if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
      isShown = true;
      process.stderr.write(
        `${CLEAR}${doing} ${doing === "reading" ? plural(total, "file") : `${done + 1} of ${total}`}`,
      );
    },
    clear() {
      if (isShown) process.stderr.write(CLEAR);
      isShown = false;
    },
  };
}
