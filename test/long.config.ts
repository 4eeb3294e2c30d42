import { defineConfig } from "vitest/config";
import shared, { LONG } from "../vitest.config.js";

export default defineConfig({ test: { ...shared.test, include: LONG, exclude: [] } });
