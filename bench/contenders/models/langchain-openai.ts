import { ChatOpenAI } from "@langchain/openai";

export default new ChatOpenAI({ model: "gpt-4o", apiKey: "none", configuration: { baseURL: process.env.MODEL_URL } });
