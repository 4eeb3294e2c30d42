// Follows docs/tutorial.md as a reader would. A block with a title is a file or an edit of one, an `sh` block is typed into a
// shell, and a `text` block is what the last command has printed, where `…` stands for any text.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished } from "vitest";
import { ENV } from "../cli/support.js";
import { ROOT, temporaryFolder, writeFiles } from "./project.js";

interface Block {
  kind: string;
  file?: string;
  text: string;
}

export interface Reader {
  /** What this reader types in the place of a command of the page. */
  adapt: (command: string) => string;
  env?: object;
}

const SHOWN_ADDRESS = "http://127.0.0.1:2024";
/** What the page calls the id that the reader copies. */
const QUESTION = "QUESTION";

export function blocksOf(page: string): Block[] {
  const blocks = fs.readFileSync(path.join(ROOT, page), "utf8").matchAll(/^```(\w*)(?: title="(.*?)")?\n(.*?)^```/gms);
  return [...blocks].map(([, kind, file, text]) => ({ kind: kind!, file, text: text! }));
}

export const commandsOf = ({ text }: Block) => text.trimEnd().split(/(?<!\\)\n/);

function edited(text: string, diff: string) {
  return diff.split(/^@@\n/m).reduce((sofar, hunk) => {
    const side = (sign: string) => `\n${hunk.replace(new RegExp(`^\\${sign}.*\n`, "gm"), "").replace(/^./gm, "")}`;
    expect(sofar.split(side("+")), `the one place of\n${hunk}`).toHaveLength(2);
    return sofar.replace(side("+"), () => side("-"));
  }, text);
}

/** A reader's terminal, with a second one for the server. */
export class Terminal {
  cwd: string;
  readonly #reader: Reader;
  #address: string | undefined;
  #question = QUESTION;
  #stop = async () => {};

  constructor(reader: Reader, cwd = temporaryFolder()) {
    this.#reader = reader;
    this.cwd = cwd;
    onTestFinished(() => this.#stop());
  }

  #start(command: string) {
    const env = { ...ENV, ...this.#reader.env };
    const child = spawn("sh", ["-c", `exec 2>&1; ${command}`], {
      cwd: this.cwd,
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const started = { child, output: "", closed: once(child, "close") };
    child.stdout.setEncoding("utf8").on("data", (text) => (started.output += text));
    return started;
  }

  async #serve(command: string) {
    await this.#stop();
    const server = this.#start(`${command} --port 0`);
    let isRunning = true;
    void server.closed.then(() => (isRunning = false));
    this.#stop = async () => {
      this.#address = undefined;
      if (isRunning) process.kill(-server.child.pid!, "SIGINT");
      await server.closed;
    };
    const address = () => /^serving .* at (\S+)\n/m.exec(server.output)?.[1];
    while (isRunning && !address()) await Promise.race([once(server.child.stdout, "data"), server.closed]);
    this.#address = address();
    return { status: isRunning ? 0 : 1, output: server.output.replace(this.#address ?? SHOWN_ADDRESS, SHOWN_ADDRESS) };
  }

  async type(shown: string) {
    let command = this.#reader.adapt(shown);
    if (/\bgraphc serve\b/.test(shown)) return this.#serve(command);
    if (command.startsWith("curl")) {
      // A request goes only to the server that this terminal has started.
      expect([this.#address, command]).toEqual([expect.any(String), expect.stringContaining(SHOWN_ADDRESS)]);
      command = `${command.replaceAll(SHOWN_ADDRESS, this.#address!).replace(QUESTION, this.#question)} --noproxy '*'`;
    }
    const started = this.#start(command);
    const [status] = await started.closed;
    this.cwd = path.join(this.cwd, /&& cd (\S+)$/.exec(command)?.[1] ?? "");
    this.#question = /"type":"data-question","id":"(.*?)"/.exec(started.output)?.[1] ?? this.#question;
    return { status, output: started.output.replaceAll(this.#question, QUESTION) };
  }

  /** Gives the output of a command that must succeed. */
  async must(command: string) {
    const { status, output } = await this.type(command);
    expect(status, `${command}\n${output}`).toBe(0);
    return output;
  }

  async follow(blocks: Block[]) {
    for (const [at, block] of blocks.entries()) {
      const { kind, file, text } = block;
      if (file !== undefined) {
        const before = () => fs.readFileSync(path.join(this.cwd, file), "utf8");
        writeFiles(this.cwd, { [file]: kind === "diff" ? edited(before(), text) : text });
      } else if (kind === "sh") {
        await this.#run(commandsOf(block), blocks[at + 1]?.kind === "text" ? blocks[at + 1]!.text : undefined);
      } else {
        expect([blocks[at - 1]?.kind, kind], `nothing would check\n${text}`).toEqual(["sh", "text"]);
      }
    }
  }

  async #run(commands: string[], shown = "…") {
    for (const command of commands.slice(0, -1)) await this.must(command);
    const { status, output } = await this.type(commands.at(-1)!);
    const pattern = shown
      .trim()
      .split(/\s*…\s*/)
      .map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    if (!new RegExp(`^${pattern.join(".*")}$`, "s").test(output.trim())) expect(output, commands.at(-1)).toBe(shown);
    expect(status, `${commands.at(-1)}\n${output}`).toBe(/^error\[/m.test(shown) ? 1 : 0);
  }
}

export const TUTORIAL = blocksOf("docs/tutorial.md");

/** The tutorial's last part: the command that serves the desk, and the chat with it. */
export const CHAT = TUTORIAL.slice(TUTORIAL.findIndex(({ text }) => text.startsWith("npx graphc serve")));
