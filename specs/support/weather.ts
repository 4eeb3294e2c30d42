// The tool of both weather agents. Its three cities are made up, so that it needs no network.
import { tool } from "@langchain/core/tools";
import { z } from "zod";

const REPORTS = new Map([
  ["seoul", "3 °C and clear"],
  ["lisbon", "16 °C with light rain"],
  ["nairobi", "24 °C and cloudy"],
]);

export const PROMPT = "You answer questions about the weather. Look up each city before you speak of it.";

export const weather = tool(
  ({ city }) => {
    const report = REPORTS.get(city.toLowerCase());
    if (!report) throw new Error(`there is no report for ${city}`);
    return `${city}: ${report}`;
  },
  { name: "weather", description: "Today's weather in one city", schema: z.object({ city: z.string() }) },
);
