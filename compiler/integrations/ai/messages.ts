// What can be told of the SDK's messages by their types.
import type { Binding, Type } from "../../typescript/index.js";

export function isMessage(type: Type): boolean {
  const role = type.getProperty("role")?.declarations?.[0];
  return (
    type.getProperty("content") !== undefined &&
    /\/@ai-sdk\/provider-utils\//.test(role?.getSourceFile().fileName ?? "")
  );
}

/** The part of a message that is a file may be given by its `URL`. */
export function savesClass({ name, declarations }: Binding): boolean {
  return name === "URL" && declarations?.[0]?.getSourceFile().isDeclarationFile === true;
}
