// Mastra has its providers built in, so it needs no package for one.
export default { id: "openai/gpt-4o", url: process.env.MODEL_URL, apiKey: "none" };
