// What the editor has open, and the projects of those files. Every answer starts from here, so none is of older text.
import type { TextDocument } from "vscode-languageserver-textdocument";
import { groupBy } from "../../graph/collections.js";
import { WORK_TREE } from "../../project/disk/dependencies.js";
import { unsavedFiles } from "../../project/disk/unsaved.js";
import { Documents, pathOf, realOf, type OpenFile } from "./documents.js";
import { filesOf, Project, realRootFor, rootFor, type Spec } from "./projects.js";

/** Events make it prompt. Looking now and then finds the rest: an install, a new tsconfig, a drive that sends none. */
const POLL_MS = 2000;

export class Session {
  /** Where each project has its specs, as for `graphc check`. None stands for the default. */
  paths: string[] = [];
  /** The editor's workspace folders. */
  folders: string[] = [];
  /** Goes up with every change, in the editor or on disk. */
  revision = 0;
  readonly #open = new Map<string, OpenFile>();
  readonly #projects = new Map<string, Project>();
  readonly #onChange: () => void;
  #documents: Documents | undefined;
  #trial: ReadonlyMap<string, string> | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    setInterval(() => this.look(), POLL_MS).unref();
  }

  edit(document: TextDocument): void {
    const file = pathOf(document.uri);
    if (file === undefined) return;
    const real = realOf(file);
    this.#open.delete(document.uri);
    this.#open.set(document.uri, { document, file, real, wasOnDisk: WORK_TREE.kind(real) === "file" });
    this.#change();
  }

  close(uri: string): void {
    if (this.#open.delete(uri)) this.#change();
  }

  /** Finds out whether the disk has changed. */
  look(): void {
    if (!this.#documents) return;
    const { open } = new Documents([...this.#open.values()]);
    const hasChanged =
      open.length !== this.#documents.open.length ||
      [...this.#projects.values()].some(({ live }) => live.disk.hasChanged());
    if (hasChanged) this.#change();
  }

  /** Of every open file, even one that has been deleted. */
  get uris(): string[] {
    return [...this.#open.keys()];
  }

  get documents(): Documents {
    return this.#documents ?? this.#update();
  }

  /** Those with an open file, the last edited first. */
  get projects(): Project[] {
    if (!this.#documents) this.#update();
    return [...this.#projects.values()];
  }

  /** The file itself if it may be a spec, and then the specs that import it, those that are open first. */
  *specsWith(real: string): Generator<Spec> {
    const { texts } = this.documents;
    const specs = this.projects.flatMap((project) => project.specs());
    yield* specs.filter(({ candidate }) => candidate.real === real);
    for (const isOpen of [true, false])
      for (const spec of specs)
        if (spec.candidate.real !== real && texts.has(spec.candidate.real) === isOpen && filesOf(spec).includes(real))
          yield spec;
  }

  /** Does some work as if files had other texts, by real path. Take no snapshot into it or out of it. */
  suppose<T>(texts: ReadonlyMap<string, string>, work: () => T): T {
    this.#trial = new Map([...this.documents.texts, ...texts]);
    this.#update();
    try {
      return work();
    } finally {
      this.#trial = undefined;
      this.#change();
    }
  }

  #change(): void {
    this.#documents = undefined;
    this.revision++;
    this.#onChange();
  }

  #update(): Documents {
    const documents = (this.#documents = new Documents([...this.#open.values()].reverse()));
    const { paths } = this;
    const before = new Map(this.#projects);
    this.#projects.clear();
    for (const [root, open] of groupBy(documents.open, ({ file }) => realRootFor(file, paths))) {
      const files = unsavedFiles(() => this.#trial ?? this.documents.texts);
      const project = before.get(root) ?? new Project(root, paths, files, () => this.look());
      before.delete(root);
      project.update(open, (file) => rootFor(file, paths));
      this.#projects.set(root, project);
    }
    for (const project of before.values()) void project.close();
    return documents;
  }
}
