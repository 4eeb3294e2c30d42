// The options that a function with no body is given. A key that they may hide is never taken to be left out.
import { isVague, propertyType, type ts } from "../../typescript/index.js";
import { isLeftOut, NEVER, typeOf, UNDEFINED } from "../../read/evaluate/index.js";
import type { Evaluator, Guard, Single, Value } from "../../read/evaluate/index.js";

export class Options {
  readonly site: ts.Node;
  /** The paths on which they are given. */
  readonly within: Guard;
  private readonly ev: Evaluator;
  private readonly objects: Single[];

  /** They are any one of `values`. */
  constructor(ev: Evaluator, values: readonly Value[], site: ts.Node, within = ev.now.guard) {
    this.ev = ev;
    this.site = site;
    this.within = within;
    this.objects = values.flatMap((value) => ev.singles(value, within));
  }

  /** All that a key can hold, with `undefined` where it is left out. */
  get(key: string): Single[] {
    const all = this.objects.flatMap((object) => this.valuesIn(object, key));
    return all.length > 0 ? [...new Set(all.map((one) => (isLeftOut(one) ? UNDEFINED : one)))] : [this.anything()];
  }

  given(key: string): Single[] {
    return this.get(key).filter((one) => one !== UNDEFINED);
  }

  /** The keys that are known. */
  keys(): string[] {
    const keysOf = (object: Single): string[] => {
      if (object.kind === "object") return [...object.properties.keys()];
      const type = object.kind === "unknown" ? typeOf(this.ev, object) : undefined;
      return type?.getProperties().map(({ name }) => name) ?? [];
    };
    return [...new Set(this.objects.flatMap(keysOf))];
  }

  /** Whether they may have other keys too. */
  isOpen(): boolean {
    return this.given("").length > 0;
  }

  /** Where a key is written. */
  placesOf(key: string): ts.Node[] {
    return [...new Set(this.objects.flatMap((one) => (one.kind === "object" && one.properties.get(key)?.node) || []))];
  }

  private anything(): Single {
    return this.ev.ofType(this.site, () => undefined);
  }

  private valuesIn(object: Single, key: string): Single[] {
    const { ev, within } = this;
    if (object.kind === "unknown") {
      const type = typeOf(ev, object)?.getNonNullableType();
      if (!type || isVague(type) || type.getStringIndexType()) return [this.anything()];
      // What a package has made of a model may hold it anywhere.
      const perUse = object.perUse?.uncounted && object.perUse;
      return (type.isUnion() ? type.types : [type]).map((member) => {
        const held = propertyType(ev.checker, member, key);
        return held ? ev.ofType(object.node, () => held, { owner: object, key, perUse }) : UNDEFINED;
      });
    }
    if (isLeftOut(object)) return [UNDEFINED];
    if (object.kind !== "object") return [this.anything()];
    const property = object.properties.get(key);
    const known = property ? ev.singles(property.value, within) : [];
    const { unstable, open } = object;
    if (property?.getter) return [this.anything()];
    if (unstable === true || unstable?.has(key) || property?.volatile) return [...known, this.anything()];
    const isThere = known.length > 0 && known.every(({ kind }) => kind !== "absent");
    if (isThere) return known;
    return [...known, ev.guards.and(within, open) === NEVER ? UNDEFINED : this.anything()];
  }
}
