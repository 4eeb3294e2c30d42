// expect: ok
import { Document } from "@langchain/core/documents";
import { append, END, state } from "graphc";

export default state({ found: append<Document>() }).graph({
  start: "retrieve",
  nodes: { retrieve: () => ({ found: [new Document({ pageContent: "text" })] }) },
  edges: { retrieve: END },
});
