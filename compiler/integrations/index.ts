// The model libraries that the compiler knows.
import type { ModelLibrary } from "../read/evaluate/index.js";
import { aiSdk } from "./ai/index.js";
import { langChain } from "./langchain/index.js";

/** LangChain takes whatever was made of a model for a Runnable, so it is asked about a call last. */
export const LIBRARIES: readonly ModelLibrary[] = [aiSdk, langChain];
