// Which model library a graph runs under.
import type { ModelLibrary } from "./library.js";

export class LibraryChoice {
  /** The library whose messages the graph holds. */
  private needed: ModelLibrary | undefined;
  private readonly seen = new Set<ModelLibrary>();

  /** Where no messages decide it, one that meters only under its own adapter goes before one that meters under any. */
  get chosen(): ModelLibrary | undefined {
    const seen = [...this.seen];
    return this.needed ?? seen.find(({ metersUnasked }) => metersUnasked) ?? seen[0];
  }

  /** The spec imports a library, or one of graphc's functions for it. */
  noteImport(library: ModelLibrary): void {
    this.seen.add(library);
  }

  /** The graph can get at a library's models. An adapter that would not meter them is no use, and may not be installed. */
  noteModel(library: ModelLibrary): void {
    if (library.metersUnasked) this.seen.add(library);
  }

  /** The graph holds a library's messages. Returns the other library, if it holds another's too. */
  noteMessages(library: ModelLibrary): ModelLibrary | undefined {
    this.needed ??= library;
    return this.needed === library ? undefined : this.needed;
  }
}
