#!/usr/bin/env node
// An unchanged check is answered before anything else is loaded, even the parser of the arguments.
import { answerFromCache } from "./cached.js";

if (!(await answerFromCache())) await (await import("./commands.js")).execute();
