// What the editor has open, and the projects of those files. Every answer starts from here, so none is of older text.
import { pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { groupBy } from "../../graph/collections.js";
import { WORK_TREE } from "../../project/disk/dependencies.js";
import { unsavedFiles } from "../../project/disk/unsaved.js";
import { LiveProject } from "../../project/live.js";
import { Documents, pathOf, realOf, type OpenFile } from "./documents.js";
import { filesOf, Project, realRootFor, rootFor, type Spec } from "./projects.js";

/** Events make it prompt. Looking now and then finds the rest: an install, a new tsconfig, a drive that sends none. */
const POLL_MS = 2000;
/** A project stays loaded for so long after its last file is closed, since another is often opened next. */
const REST_MS = 120_000;

export class Session {
  /** Where each project has its specs, as for `graphc check`. None stands for the default. */
  paths: string[] = [];
  /** The editor's workspace folders. */
  folders: string[] = [];
  /** Goes up with every change, in the editor or on disk. */
  revision = 0;
  readonly #open = new Map<string, OpenFile>();
  readonly #projects = new Map<string, Project>();
  readonly #resting = new Map<string, { live: LiveProject; timer: NodeJS.Timeout }>();
  readonly #files = unsavedFiles(() => this.documents.texts);
  readonly #onChange: () => void;
  #documents: Documents | undefined;
  #supposed: OpenFile[] = [];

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

  save(document: TextDocument): void {
    if (this.#open.get(document.uri)?.wasOnDisk === false) this.edit(document);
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

  /** Does some work as if files were open with these texts, by real path. A snapshot from before it is of no use after. */
  suppose<T>(texts: ReadonlyMap<string, string>, work: () => T): T {
    const before = this.#supposed;
    const added = [...texts].map(([real, text]): OpenFile => {
      const { file = real } = this.documents.open.find((one) => one.real === real) ?? {};
      return { document: TextDocument.create(pathToFileURL(file).href, "", 0, text), file, real, wasOnDisk: false };
    });
    this.#supposed = [...added, ...before];
    this.#documents = undefined;
    try {
      return work();
    } finally {
      this.#supposed = before;
      this.#change();
    }
  }

  #change(): void {
    this.#documents = undefined;
    this.revision++;
    this.#onChange();
  }

  #update(): Documents {
    const documents = (this.#documents = new Documents([...this.#supposed, ...[...this.#open.values()].reverse()]));
    const { paths } = this;
    const before = new Map(this.#projects);
    this.#projects.clear();
    for (const [root, open] of groupBy(documents.open, ({ file }) => realRootFor(file, paths))) {
      const project = before.get(root) ?? new Project(this.#wake(root), paths, () => this.look());
      before.delete(root);
      project.update(open, (file) => rootFor(file, paths));
      this.#projects.set(root, project);
    }
    for (const [root, project] of before) {
      void project.close();
      const timer = setTimeout(() => this.#resting.delete(root), REST_MS).unref();
      this.#resting.set(root, { live: project.live, timer });
    }
    return documents;
  }

  #wake(root: string): LiveProject {
    const { live, timer } = this.#resting.get(root) ?? {};
    clearTimeout(timer);
    this.#resting.delete(root);
    return live ?? new LiveProject(root, this.#files);
  }
}
