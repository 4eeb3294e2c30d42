// Tells the AI SDK's own functions and types. A package may be installed under any name, so it is known by what it declares.
import { ts, type Type } from "../../typescript/index.js";

const versions = new WeakMap<ts.SourceFile, "current" | "old" | undefined>();

/** Nothing if `ai` does not declare it. An `old` version is one before 6. */
export function versionOf(declaration: ts.Node | undefined): "current" | "old" | undefined {
  const file = declaration?.getSourceFile();
  if (!file?.isDeclarationFile) return undefined;
  if (!versions.has(file)) {
    const isSdk = file.text.includes("declare function generateText") && file.text.includes("@ai-sdk/provider");
    versions.set(file, isSdk ? (file.text.includes("declare class ToolLoopAgent") ? "current" : "old") : undefined);
  }
  return versions.get(file);
}

/** As `generateText` or `ToolLoopAgent.generate`, and `""` for what neither `ai` nor the package of its tools declares. */
export function sdkName(declaration: ts.Node | undefined): string {
  if (!declaration) return "";
  if (!versionOf(declaration) && !declaration.getSourceFile().fileName.includes("/@ai-sdk/provider-utils/")) return "";
  // A bundler numbers the names that it has met twice.
  const nameOf = (node: ts.Node): string =>
    ts
      .getNameOfDeclaration(node as ts.Declaration)
      ?.getText()
      .replace(/\$\d+$/, "") ?? "";
  const { parent } = declaration;
  if (ts.isConstructorDeclaration(declaration)) return `new ${nameOf(parent)}`;
  if (ts.isClassLikeDeclaration(parent) || ts.isInterfaceDeclaration(parent))
    return `${nameOf(parent)}.${nameOf(declaration)}`;
  if (ts.isVariableDeclaration(parent)) return nameOf(parent);
  return ts.isFunctionDeclaration(declaration) ? nameOf(declaration) : "";
}

/** These ask until a stop condition holds. */
export const LOOPS = /^(generateText|streamText(LowMemory)?)$/;
export const ASKS_ONCE = /^(generateObject|streamObject|streamLanguageModelCall)$/;
export const ASKS_AN_AGENT = /^(createAgentUIStream(Response)?|pipeAgentUIStreamToResponse)$/;

export function asksModel(name: string): boolean {
  return LOOPS.test(name) || ASKS_ONCE.test(name) || ASKS_AN_AGENT.test(name);
}

/** A model for images, speech or embeddings is none. */
export function isLanguageModel(type: Type): boolean {
  const has = (name: string): boolean => type.getProperty(name) !== undefined;
  return has("doGenerate") && has("doStream") && (has("supportedUrls") || has("defaultObjectGenerationMode"));
}

export function isAgent(type: Type): boolean {
  const declarations = ["generate", "version"].flatMap((name) => type.getProperty(name)?.declarations ?? []);
  return declarations.some((declaration) => /Agent\./.test(sdkName(declaration)));
}

/** A function that asks a model may be given the model's name alone, so it stands for a model itself. */
export function callsOfType(type: Type): number {
  if (isLanguageModel(type)) return 1;
  const [signature] = type.getCallSignatures();
  const makesAgent = type.getConstructSignatures().some((one) => isAgent(one.getReturnType()));
  return isAgent(type) || makesAgent || asksModel(sdkName(signature?.declaration)) ? Infinity : 0;
}
