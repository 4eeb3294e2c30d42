#!/usr/bin/env node
// An unchanged check is answered before anything else is loaded, even the parser of the arguments.
import { replay } from "./replay.js";

if (!replay()) {
  const [{ declareCommands, execute }, { declarePictures }, { declareLangGraph }, { declareWorker }] =
    await Promise.all([
      import("./commands.js"),
      import("./pictures.js"),
      import("./langgraph.js"),
      import("./temporal.js"),
    ]);
  const program = declareCommands();
  declarePictures(program);
  declareLangGraph(program);
  declareWorker(program);
  await execute(program);
}
