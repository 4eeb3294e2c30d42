import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { shownPath } from "../../diagnostics/report.js";

/** The changes that `init` or `split` makes to a folder. Each is told as it is made, and advice is saved for the end. */
export class Setup {
  readonly cwd: string;
  readonly tell: (line: string) => void;
  readonly advice: string[] = [];

  constructor(cwd: string, tell: (line: string) => void) {
    this.cwd = cwd;
    this.tell = tell;
  }

  shown(file: string): string {
    return shownPath(file, this.cwd);
  }

  /** Fails if the file is there. */
  create(file: string, text: string | Buffer, mode = 0o666): void {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, text, { flag: "wx", mode });
    } catch (error) {
      // The next attempt would keep half a file.
      if ((error as NodeJS.ErrnoException).syscall === "write") fs.rmSync(file, { force: true });
      throw new UsageError(`${this.shown(file)} cannot be written: ${reasonOf(error)}`);
    }
    this.tell(`wrote ${this.shown(file)}`);
  }

  /** Renamed into place, so that a full disk cannot leave half a file. */
  extend(file: string, text: string, what: string): void {
    const real = fs.realpathSync(file);
    const temporary = `${real}.${process.pid}.tmp`;
    try {
      fs.accessSync(real, fs.constants.W_OK);
      fs.writeFileSync(temporary, text, { mode: fs.statSync(real).mode });
      fs.renameSync(temporary, real);
    } catch (error) {
      fs.rmSync(temporary, { force: true });
      throw new UsageError(`${this.shown(file)} cannot be written: ${reasonOf(error)}`);
    }
    this.tell(`added ${what} to ${this.shown(file)}`);
  }

  keep(file: string): void {
    this.tell(`kept ${this.shown(file)}`);
  }

  advise(text: string): void {
    this.advice.push(text);
  }
}
