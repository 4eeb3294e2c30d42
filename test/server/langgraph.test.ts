// These share one build of their graphs. test/reference/ compares the rest with LangGraph's own server.
import "./langgraph/answers.js";
import "./langgraph/refusals.js";
import "./langgraph/safety.js";
import "./langgraph/streams.js";
