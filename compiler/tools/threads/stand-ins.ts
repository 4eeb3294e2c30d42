import { isUpdate } from "../../../runtime/engine/task.js";
import { Codec } from "../../../runtime/saving/codec.js";

/** Loads an instance of a class that it does not know as its saved data, with the name of the class in `$class`. */
export class StandInCodec extends Codec {
  protected override instance(name: string, saved: unknown): object {
    if (this.knows(name)) return super.instance(name, saved);
    return { $class: name, ...(isUpdate(saved) && !Object.hasOwn(saved, "$class") ? saved : { value: saved }) };
  }
}

/** Keeps track of its stand-ins, since a failure that has looked at none of them would also happen with the real classes. */
export class WatchingCodec extends StandInCodec {
  /** The classes that it has stood in for, and those of them whose stand-ins have been looked at. */
  readonly unknown = new Set<string>();
  readonly used = new Set<string>();

  protected override instance(name: string, saved: unknown): object {
    const made = super.instance(name, saved);
    if (this.knows(name)) return made;
    this.unknown.add(name);
    // Whatever is done to a proxy starts by looking for a trap.
    const traps = new Proxy({}, { get: () => void this.used.add(name) });
    // A check of saved types tells an instance from a plain object.
    return new Proxy(Object.setPrototypeOf(made, StandIn.prototype) as object, traps);
  }
}

class StandIn {
  declare readonly $class: string;
}
