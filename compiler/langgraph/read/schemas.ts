// The ways to declare state: `Annotation`, zod, `StateSchema` and `channels`.
import { propertyType, type ts, type Type } from "../../typescript/index.js";
import type { Evaluator } from "../../read/evaluate/evaluator.js";
import { ALWAYS } from "../../read/evaluate/guards.js";
import { define, spreadInto } from "../../read/evaluate/members.js";
import { constant, native, UNDEFINED, type Native, type Single, type Value } from "../../read/evaluate/values.js";
import { entriesOf, isLeftOut, only, taking, withMembers } from "./arguments.js";
import type { Channel, Declaration, Argument } from "./model.js";

/** A declaration of one channel or, with a `shape`, of several. */
interface Schema extends Declaration {
  shape?: Value;
}

/** The methods of a zod schema that give no schema. */
const NO_SCHEMA = /^((safe)?parse|spa$|is[A-Z]|to[A-Z]|_|options$|enum$|description$)/i;

export class Schemas {
  private readonly known = new WeakMap<Single, Schema>();
  private readonly messagesReducer = native((_, site) => this.ev.unknown(site));
  private readonly ev: Evaluator;

  constructor(ev: Evaluator) {
    this.ev = ev;
  }

  /** What LangGraph exports under a name, if that is to do with state. */
  exported(name: string, site: ts.Node): Value | undefined {
    const { ev } = this;
    const root = native(([shape = UNDEFINED]) => this.schema({ shape }));
    switch (name) {
      case "Annotation": {
        const { call } = taking(([options]) => this.schema(this.annotation(options)));
        const annotation = withMembers((key) => (key === "Root" ? root : undefined), call);
        this.known.set(annotation, {});
        return annotation;
      }
      case "StateSchema":
        return root;
      case "MessagesAnnotation":
      case "MessagesZodState":
        return this.schema({ shape: this.objectOf(site, { messages: this.schema({ reducer: "messages" }) }) });
      case "MessagesValue":
        return this.schema({ reducer: "messages" });
      case "MessagesZodMeta":
        return this.objectOf(site, { reducer: this.messagesReducer });
      case "messagesStateReducer":
      case "addMessages":
        return this.messagesReducer;
      case "ReducedValue":
      case "withLangGraph":
        return taking(([inner, options]) => this.schema(this.withOptions(this.of(inner?.value) ?? {}, options)));
      case "UntrackedValue":
        return native(() => this.schema({ reducer: "unread" }));
      default:
        return ev.unknown(site);
    }
  }

  /** zod's `z`. */
  zod(): Native {
    return withMembers((key) =>
      ["z", "default", "coerce"].includes(key)
        ? this.zod()
        : native(([first = UNDEFINED]) =>
            this.schema(/^(strict|loose)?object$/i.test(key) ? { shape: first } : { zod: key }),
          ),
    );
  }

  isWhole(given: Argument | undefined): boolean {
    return this.of(given?.value)?.shape !== undefined;
  }

  /** The channels of a schema, or of an object of them. `whole` is the state's type, where it is written apart. */
  channelsOf(given: Argument, whole?: () => Type | undefined): { channels: Channel[]; open: boolean } {
    const { ev } = this;
    const { entries, open } = entriesOf(ev, { ...given, value: this.of(given.value)?.shape ?? given.value });
    const channels = [...entries].map(([name, entry]): Channel => {
      const isPlain = isLeftOut(ev, entry) || only(ev, entry.value)?.kind === "object";
      const declared = this.of(entry.value) ?? (isPlain ? this.annotation(entry) : { reducer: "unread" as const });
      const type = (): Type | undefined => {
        const own = ev.checker.getTypeAtLocation(entry.syntax);
        const channel = own.getCallSignatures()[0]?.getReturnType() ?? own;
        return propertyType(ev.checker, channel, "ValueType") ?? propertyType(ev.checker, whole?.(), name);
      };
      return { ...declared, name, syntax: entry.key, type };
    });
    return { channels, open };
  }

  private of(value: Value | undefined): Schema | undefined {
    const single = only(this.ev, value);
    return single && this.known.get(single);
  }

  /** With no reducer, the `default` of an `Annotation` is never used. */
  private annotation(options: Argument | undefined): Declaration {
    const declared = this.withOptions({}, options);
    return declared.reducer ? declared : {};
  }

  private withOptions(base: Schema, options: Argument | undefined): Schema {
    const { entries, open } = entriesOf(this.ev, options);
    const given = [entries.get("reducer"), entries.get("value")].find((one) => !isLeftOut(this.ev, one));
    const reducer = this.reducer(entriesOf(this.ev, given).entries.get("fn") ?? given);
    return {
      ...base,
      reducer: reducer ?? (open ? "unread" : base.reducer),
      initial: entries.get("default") ?? base.initial,
    };
  }

  private reducer(given: Argument | undefined): Declaration["reducer"] {
    return given && only(this.ev, given.value) === this.messagesReducer ? "messages" : given;
  }

  private schema(schema: Schema): Native {
    const self: Native = withMembers((key) => this.member(self, schema, key));
    this.known.set(self, schema);
    return self;
  }

  private member(self: Native, schema: Schema, key: string): Value | undefined {
    const { ev } = this;
    const changed = (change: (args: Argument[], site: ts.Node) => Schema): Native =>
      taking((args, site) => this.schema({ ...schema, ...change(args, site) }));
    switch (key) {
      case "spec":
      case "shape":
      case "fields":
        return schema.shape;
      case "langgraph":
        return self;
      case "reducer":
        return changed(([fn]) => ({ reducer: this.reducer(fn) }));
      case "register":
        return changed(([, options]) => this.withOptions(schema, options));
      case "default":
      case "prefault":
        return changed(([initial]) => ({ initial }));
      case "optional":
      case "nullish":
        return changed(() => ({ optional: true }));
      case "array":
        return native(() => this.schema({ zod: key }));
      case "extend":
      case "safeExtend":
      case "merge":
      case "and":
        return changed(([more], site) => {
          const shape = ev.object(site);
          for (const part of [schema.shape, this.of(more?.value)?.shape ?? more?.value])
            spreadInto(ev, shape, part ?? ev.ofType(site, () => undefined), site);
          return { shape };
        });
      case "pick":
      case "omit":
        return changed(([mask], site) => {
          const [shape, named] = [ev.object(site), entriesOf(ev, mask)];
          spreadInto(ev, shape, schema.shape ?? ev.ofType(site, () => undefined), site);
          if (named.open) shape.open = ALWAYS;
          for (const name of shape.properties.keys())
            if (named.entries.has(name) === (key === "omit")) shape.properties.delete(name);
          return { shape };
        });
      default:
        return NO_SCHEMA.test(key) ? undefined : native(() => self);
    }
  }

  private objectOf(node: ts.Node, entries: Record<string, Value>): Value {
    const object = this.ev.object(node);
    for (const [key, value] of Object.entries(entries))
      define(this.ev, object, constant(key), { value, node, type: () => undefined });
    return object;
  }
}
