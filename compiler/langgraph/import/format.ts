import { format } from "prettier";
import { prettierOptions } from "../../emit/index.js";

/** Text that Prettier cannot parse is left as it is, so that the check can show where it is wrong. */
export async function formatted(text: string, file: string): Promise<string> {
  const options = { ...(await prettierOptions(file)), parser: "typescript", filepath: file };
  // Formatting the inside of a tagged template would change a prompt.
  const fixed = { requirePragma: false, insertPragma: false, embeddedLanguageFormatting: "off" } as const;
  return format(text, { ...options, ...fixed }).catch(() => text);
}
