import graph from "../../generated/fan-out.js";

export default (items: number[]) => async () => (await graph.invoke({ items })).doubled;
