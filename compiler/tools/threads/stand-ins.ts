import { isUpdate } from "../../../runtime/engine/task.js";
import { Codec } from "../../../runtime/saving/codec.js";

/** Loads an instance of a class that it does not know as its saved data, with the name of the class in `$class`. */
export class StandInCodec extends Codec {
  /** The classes that it has stood in for. */
  readonly unknown = new Set<string>();

  protected override instance(name: string, saved: unknown): object {
    if (this.knows(name)) return super.instance(name, saved);
    this.unknown.add(name);
    return { $class: name, ...(isUpdate(saved) && !Object.hasOwn(saved, "$class") ? saved : { value: saved }) };
  }
}
