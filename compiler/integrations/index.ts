// The model libraries that the compiler knows.
import type { ModelLibrary } from "../read/evaluate/index.js";
import { langChain } from "./langchain/index.js";

export const LIBRARIES: readonly ModelLibrary[] = [langChain];
