import { Hono } from "hono";
import type { Env, Routes } from "../../hosts/http/app.js";

export function chatRoutes(): Routes {
  return new Hono<Env>();
}
