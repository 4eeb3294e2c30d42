// The process that start.mjs starts.
import { startServer } from "@langchain/langgraph-api/server";

process.on("disconnect", () => process.exit());
const { host } = await startServer({ ...JSON.parse(process.argv[2]), port: 0, host: "127.0.0.1", cwd: process.cwd() });
process.send(host);
