// Puts the pre-commit hook where this repository keeps its hooks, or says what to add to the one that is there.
import fs from "node:fs";
import path from "node:path";
import { repositoryOf } from "../disk/index.js";
import { gitText } from "../disk/git.js";
import { isWithin } from "../../typescript/files.js";
import { shownPath } from "../../diagnostics/report.js";
import { huskyFolder, hookManager, installedAt, read } from "./neighbours.js";
import type { Setup } from "./setup.js";

const BIN = "node_modules/.bin/graphc";

function shellWord(word: string): string {
  return /^\w[\w./-]*$|^[./][\w./-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Git runs hooks at the top of the work tree. No path is absolute, so each worktree runs its own graphc. */
function commandFor(project: string, root: string): string {
  const home = installedAt(project, root, BIN);
  const check = `${shellWord(shownPath(path.join(home, BIN), project))} build --check --staged`;
  return project === root ? check : `(cd ${shellWord(`./${shownPath(project, root)}`)} && ${check})`;
}

/** A hook outside the work tree also runs on branches from before graphc, and in worktrees with nothing installed. */
function scriptFor(project: string, root: string): string {
  const manifest = shellWord(`./${shownPath(path.join(project, "package.json"), root)}`);
  return `#!/bin/sh
# Refuses a commit with a faulty spec, or with generated code that is out of date.
grep -qs graphc ${manifest} || exit 0
${commandFor(project, root)}
status=$?
if [ $status = 127 ]; then echo "graphc is not installed in this work tree; install its packages first" >&2; fi
exit $status
`;
}

/** A comment does not count, and nor does the line of a project in another folder. */
function isChecked(hook: string, project: string, root: string): boolean {
  const folder = shownPath(project, root);
  return hook.split("\n").some((line) => {
    if (!/^[^#]*graphc[ :](build|check)/.test(line)) return false;
    return folder === "" ? !/\bcd /.test(line) : line.includes(`cd ${shellWord(`./${folder}`)} `);
  });
}

export function addHook(setup: Setup): void {
  const { cwd } = setup;
  const root = repositoryOf(cwd);
  if (root === undefined) return setup.advise("For the pre-commit hook, run `git init`, and then `graphc init` again.");
  const command = commandFor(cwd, root);
  const line = `${command} || exit`;

  const framework = path.join(root, ".pre-commit-config.yaml");
  if (fs.existsSync(framework)) {
    const entry = cwd === root ? command : `sh -c ${shellWord(command)}`;
    const hasId = /^[^#\n]*id["']?: *["']?graphc\b/m.test(read(framework));
    if (hasId && read(framework).includes(shownPath(cwd, root))) return setup.keep(framework);
    return setup.advise(`Add this under \`repos\` in ${setup.shown(framework)}:
  - repo: local
    hooks:
      - id: graphc
        name: graphc
        entry: ${JSON.stringify(entry)}
        language: system
        pass_filenames: false
        always_run: true
        stages: [pre-commit, pre-merge-commit, pre-push, manual]`);
  }

  const place = (...args: string[]): string =>
    path.resolve(root, gitText(root, "rev-parse", ...args).replace(/\r?\n$/, ""));
  const hooks = place("--git-path", "hooks");
  const husky = huskyFolder(cwd, root, hooks, hooks === path.join(place("--git-common-dir"), "hooks"));
  const manager = husky === undefined ? hookManager(root) : undefined;
  if (manager !== undefined) {
    if (isChecked(read(manager), cwd, root)) return setup.keep(manager);
    return setup.advise(`${setup.shown(manager)} sets this repository's hooks. Have pre-commit run:\n  ${command}`);
  }
  const file = path.join(husky ?? hooks, "pre-commit");
  if (fs.lstatSync(file, { throwIfNoEntry: false })) {
    if (isChecked(read(file), cwd, root)) return setup.keep(file);
    return setup.advise(
      `${setup.shown(file)} is left as it is. Have it run this, before any \`exit\` or \`exec\`:\n  ${line}`,
    );
  }
  if (!isWithin(root, hooks) && !isWithin(place("--git-common-dir"), hooks))
    return setup.advise(
      `core.hooksPath is ${hooks}, which other repositories may share. To check commits, run:\n  ${line}`,
    );
  setup.create(file, husky === undefined ? scriptFor(cwd, root) : `${command}\n`, 0o755);
}
