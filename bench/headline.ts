// The README's few figures, quoted from the tables of the manual's page.
import path from "node:path";
import { cell, table } from "./tables.js";

export function headline(): Promise<void> {
  const rows = [
    ["", "graphc", "Beside it"],
    [
      "a check of 3 specs, with no cache",
      cell("checking", "3 small", 1),
      `\`tsc\` 7: ${cell("checking", "3 small", 2)}`,
    ],
    [
      "a turn on a thread of 2,000 messages",
      cell("turns", "a warm turn", 2),
      `LangGraph.js with its delta channel: ${cell("turns", "a warm turn", 4)}`,
    ],
    [
      "1,000 messages on disk, with their history",
      cell("storage", "1,000", 1),
      `LangGraph.js with its delta channel: ${cell("storage", "1,000", 3)}`,
    ],
    [
      "served turns a second, on SQLite",
      cell("serving", "SQLite", 1),
      `LangGraph's server for development: ${cell("serving", "reference", 1)}`,
    ],
    [
      "an agent on LangChain, bundled and gzipped",
      cell("weight-agent", "graphc on LangChain", 1),
      `LangGraph.js: ${cell("weight-agent", "LangGraph", 1)}`,
    ],
    [
      "its start and first answer",
      cell("weight-agent", "graphc on LangChain", 3),
      `LangGraph.js: ${cell("weight-agent", "LangGraph", 3)}`,
    ],
  ];
  return table("headline", rows, path.join(import.meta.dirname, "../README.md"));
}
