// Test files share a process. Each gets its own copy of the supporting modules, and leaves the process as it found it.
import { afterAll, vi } from "vitest";

const env = { ...process.env };

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().resetModules();
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
});
