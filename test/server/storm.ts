// Clients that keep servers busy while those are killed, and the check of what the threads hold afterwards.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { buildGraphs, temporaryFolder } from "../support/project.js";

/** Each write names its job and the user of its context, and none may be missing or doubled. */
export const { graphs, folder } = await buildGraphs({
  jobs: `
    const S = state({ job: value(""), log: append<string>() })
      .context<{ user: string; work: (job: string) => Promise<unknown>; effect: (job: string, key: string) => void }>();
    const step = S.node(async (s, { context, node, emit }) => {
      emit(node);
      await context.work(s.job);
      return { log: [s.job + " " + node + " " + context.user] };
    });
    export default S.graph({
      start: "first",
      nodes: {
        first: step,
        left: step,
        right: step,
        async pay(s, { once, context }) {
          await once("pay", ({ idempotencyKey }) => context.effect(s.job, idempotencyKey));
          return { log: [s.job + " pay " + context.user] };
        },
        ask: (s, run) => ({ log: [s.job + " " + run.interrupt<string>(s.job)] }),
      },
      edges: { first: ["left", "right"], left: "pay", right: "pay", pay: (s) => (s.job.startsWith("ask") ? "ask" : END), ask: END },
    });`,
});

const writesOf = (job: string, user: string) => [
  `${job} input`,
  ...["first", "left", "right", "pay"].map((node) => `${job} ${node} ${user}`),
  ...(job.startsWith("ask") ? [`${job} yes`] : []),
];

/** A server that comes back at another port. */
export class Host {
  url = "";
  errors = "";
  exited: Promise<unknown> = Promise.resolve();
  private child: ReturnType<typeof spawn> | undefined;
  private readonly args: string[];

  constructor(database: string, options: object) {
    this.args = [path.join(import.meta.dirname, "host-process.mjs"), folder, database, "0", JSON.stringify(options)];
    onTestFinished(() => this.kill());
  }

  /** Resolves when it listens, or has died. */
  async start() {
    const child = (this.child = spawn(process.execPath, this.args, { stdio: ["ignore", "pipe", "pipe"] }));
    this.exited = once(child, "close");
    child.stderr.on("data", (data) => (this.errors += data));
    const listening = once(child.stdout, "data").then(([port]) => (this.url = `http://127.0.0.1:${Number(port)}`));
    await Promise.race([listening, this.exited]);
  }

  async kill() {
    // Another process may get this port.
    this.url = "";
    this.child?.kill("SIGKILL");
    await this.exited;
  }
}

export function effectsFile() {
  const file = path.join(temporaryFolder(), "effects");
  fs.writeFileSync(file, "");
  return file;
}

export class Client {
  readonly user = randomUUID();
  readonly thread = randomUUID();
  /** Every job that was sent, and whether its run was accepted. With no reply, that is not known. */
  readonly jobs = new Map<string, string | undefined>();
  private readonly hosts: Host[];
  private turn = 0;

  constructor(hosts: Host[]) {
    this.hosts = hosts;
  }

  /** Nothing if the server is down. */
  async send(route: string, body?: object, headers: object = {}) {
    const { url } = this.hosts[this.turn++ % this.hosts.length];
    const init = {
      headers: { "x-user": this.user, ...headers },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    };
    const response = url
      ? await fetch(`${url}/threads/${this.thread}${route}`, init).catch(() => undefined)
      : undefined;
    if (!response) await setTimeout(30);
    return response;
  }

  async json(route: string, body?: object): Promise<any> {
    const response = await this.send(route, body);
    return response?.ok ? response.json().catch(() => undefined) : undefined;
  }

  async get(route: string) {
    for (;;) {
      const found = await this.json(route);
      if (found) return found;
    }
  }

  async start(job: string) {
    const input = { job, log: [`${job} input`] };
    const body = {
      assistant_id: "jobs",
      input,
      if_not_exists: "create",
      stream_mode: ["values", "updates", "custom"],
      stream_resumable: true,
    };
    this.jobs.set(job, (await this.json("/runs", body))?.run_id);
    return this.jobs.get(job);
  }

  /** The frames of a run, over as many connections as that takes. */
  async follow(run: string) {
    const frames: string[] = [];
    while (!/^event: (end|error)$/m.test(frames.at(-1) ?? "")) {
      const last = frames.map((frame) => /^id: (.*)$/m.exec(frame)?.[1]).findLast((id) => id !== undefined) ?? "-1";
      const response = await this.send(`/runs/${run}/stream`, undefined, { "last-event-id": last });
      let text = "";
      try {
        for await (const chunk of response?.body?.pipeThrough(new TextDecoderStream()) ?? []) text += chunk;
      } catch {
        // Its server has been killed.
      }
      frames.push(
        ...text
          .split("\n\n")
          .slice(0, -1)
          .filter((frame) => !frame.startsWith(":")),
      );
    }
    return frames;
  }

  /** Waits until no run is left, and answers a question by its id, as often as that takes. */
  async settle() {
    for (;;) {
      const { status, interrupts } = await this.get("");
      const [question]: any[] = Object.values(interrupts ?? {}).flat();
      if (status === "interrupted")
        await this.json("/runs", { assistant_id: "jobs", command: { resume: { [question.id]: "yes" } } });
      else if (status === "busy") await setTimeout(40);
      else return status;
    }
  }

  /** Gives the jobs that have run. */
  async check() {
    expect(await this.settle()).toBe("idle");
    const { log } = (await this.get("/state")).values;
    const ran = [...this.jobs]
      .filter(([job, run]) => run !== undefined || log.includes(`${job} input`))
      .map(([job]) => job);
    expect(log.toSorted()).toEqual(ran.flatMap((job) => writesOf(job, this.user)).toSorted());
    return ran;
  }
}

/** Kills a server so many times under load. Gives what has come through. */
export async function storm(hosts: Host[], kills: number, effects: string) {
  await Promise.all(hosts.map((host) => host.start()));
  let isOver = false;
  const clients: Client[] = [];
  const followed: [Client, string, string[]][] = [];
  const load = async (kind: string) => {
    while (!isOver) {
      const client = new Client(hosts);
      let run: string | undefined;
      while (!(run = await client.start(`${kind}-${randomUUID()}`)) && kind !== "ask");
      if (!run) continue;
      clients.push(client);
      if (kind === "queue") for (let more = 0; more < 3; more++) await client.start(`queue-${randomUUID()}`);
      followed.push([client, run, await client.follow(run)]);
      await client.settle();
    }
  };
  const loads = ["ask", "queue", "plain"].flatMap((kind) => [load(kind), load(kind), load(kind)]);
  for (let kill = 0; kill < kills; kill++) {
    // The times are spread evenly, and the same in every run.
    await setTimeout(100 + ((kill * 137) % 400));
    await hosts[kill % hosts.length].kill();
    await hosts[kill % hosts.length].start();
  }
  isOver = true;
  await Promise.all(loads);

  const ran: string[] = [];
  for (const client of clients) ran.push(...(await client.check()));
  for (const [client, run, frames] of followed) expect(frames).toEqual(await client.follow(run));
  const keys = new Map<string, Set<string>>();
  for (const [job, key] of fs
    .readFileSync(effects, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(" ")))
    keys.set(job, (keys.get(job) ?? new Set()).add(key));
  expect(ran.filter((job) => keys.get(job)?.size !== 1)).toEqual([]);
  expect(hosts.map(({ errors }) => errors).join("")).toBe("");
  return { runs: ran.length, threads: clients.map(({ thread }) => thread) };
}
