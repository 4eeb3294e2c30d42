// The text of each module: its imports, its pieces in an order that loads, and a name for everything.
import path from "node:path";
import { groupBy } from "../../graph/collections.js";
import { MARKS, type Snippet, type Import, type Link, type Translation } from "../translate/model.js";
import { layOut, linksIn, piecesIn, type Homes, type Destination } from "./places.js";

/** By path: the specs, and then what they share. `bodies` are the specs' default exports. */
export function modulesOf(
  translation: Translation,
  bodies: readonly Snippet[],
  place: Destination,
): { texts: Map<string, string>; specs: string[] } {
  const { pieces, links, specs } = translation;
  const layout = layOut(translation, bodies, place);
  const files = [...new Set([...layout.specs, ...layout.pieces.filter((file) => file !== undefined).sort()])];
  const codes = new Map(
    files.map((file) => {
      const own = [...pieces.keys()].filter((index) => layout.pieces[index] === file);
      const parts = inOrder(translation, own).map((index) => pieces[index]!.code);
      return [file, [...parts, bodies[layout.specs.indexOf(file)] ?? ""].join("\n\n")];
    }),
  );
  const homeOf = ({ to }: Link): string | undefined => ("piece" in to ? layout.pieces[to.piece] : undefined);
  const names = new Map(
    [...codes].map(([file, code]) => [file, namesFor(translation, code, (link) => homeOf(link) === file)]),
  );
  const exported = new Set(
    [...codes].flatMap(([file, code]) => piecesIn(translation, code).filter((index) => layout.pieces[index] !== file)),
  );

  const texts = [...codes].map(([file, code]): [string, string] => {
    const own = names.get(file)!;
    const imports = [...own].flatMap(([index, local]): Named[] => {
      const link = links[index]!;
      const { to } = link;
      if ("from" in to) return [{ ...to, local }];
      if ("spec" in to)
        return [{ from: layout.specs[to.spec]!, imported: "default", isType: false, isSource: true, local }];
      const home = homeOf(link)!;
      const { isType } = pieces[to.piece]!;
      return home === file
        ? []
        : [{ from: home, imported: names.get(home)!.get(index) ?? link.name, isType, isSource: true, local }];
    });
    const bare = bareImportsOf(layout, file, specs[layout.specs.indexOf(file)]?.statements ?? []);
    const body = code.replace(MARKS, (_, kind: string, number: string) => {
      const index = Number(number);
      if (kind === "export") return exported.has(index) ? "export " : "";
      const [{ name }, local] = [links[index]!, own.get(index)!];
      return kind === "shorthand" && local !== name ? `${name}: ${local}` : local;
    });
    return [file, `${importsText([...bare, ...imports], file, place)}\n\n${body}`];
  });
  return { texts: new Map(texts), specs: layout.specs };
}

type Named = Import & { local: string };

function bareImportsOf(layout: Homes, file: string, statements: readonly number[]): Named[] {
  const homes = new Set(statements.map((index) => layout.pieces[index]!).filter((home) => home !== file));
  return [...homes].map((from) => ({ from, imported: "", isType: false, isSource: true, local: "" }));
}

/** As in the source, but a piece that floats comes after those that do not, or else just before its first use. */
function inOrder(translation: Translation, own: readonly number[]): number[] {
  const { pieces } = translation;
  const ordered = new Set<number>();
  const seen = new Set<number>();
  const add = (index: number): void => {
    if (seen.size === seen.add(index).size) return;
    const { code, floats } = pieces[index]!;
    for (const used of piecesIn(translation, code))
      if (own.includes(used) && (floats || pieces[used]!.floats)) add(used);
    ordered.add(index);
  };
  const rank = (index: number): number => Number(pieces[index]!.floats && pieces[index]!.file !== undefined);
  for (const index of own.toSorted((a, b) => rank(a) - rank(b) || pieces[a]!.position - pieces[b]!.position))
    add(index);
  return [...ordered];
}

/** The user's own declarations have the first claim on a name, and graphc's the last. */
function namesFor({ links, globals }: Translation, code: Snippet, isOwn: (link: Link) => boolean): Map<number, string> {
  const isGraphc = ({ to }: Link): boolean => "from" in to && /^graphc\b/.test(to.from);
  const rank = (index: number): number => (isOwn(links[index]!) ? 0 : isGraphc(links[index]!) ? 2 : 1);
  const taken = new Set([...RESERVED, ...globals]);
  const names = new Map<number, string>();
  for (const index of [...new Set(linksIn(code))].sort((a, b) => rank(a) - rank(b))) {
    const link = links[index]!;
    const { name, hidden } = link;
    const isFree = (one: string): boolean => one === "" || (!taken.has(one) && !hidden.has(one));
    let local = isFree(name) || !isGraphc(link) ? name : `graphc${name[0]!.toUpperCase()}${name.slice(1)}`;
    for (let n = 2; !isFree(local); n++) local = `${name}${n}`;
    taken.add(local);
    names.set(index, local);
  }
  return names;
}

/** A method may have such a name, and a function may not; or the code that is written around the user's has it. */
const RESERVED = "run s delete default new continue return catch finally import export switch do in for".split(" ");

function importsText(imports: readonly Named[], file: string, { importExtension }: Destination): string {
  const specifier = ({ from, isSource }: Import): string => {
    if (!path.isAbsolute(from)) return from;
    const route = path.relative(path.dirname(file), from).split(path.sep).join("/");
    const ending = (whole: string, format: string): string =>
      importExtension === ".ts" ? whole : importExtension || format ? `.${format}js` : "";
    return (route.startsWith("../") ? "" : "./") + (isSource ? route.replace(/\.([cm]?)tsx?$/, ending) : route);
  };
  const rank = ([from, [first]]: [string, Named[]]): string =>
    first!.imported === "" ? "0" : from.startsWith(".") ? `2${from}` : `1${from}`;
  return [...groupBy(imports, specifier)]
    .sort((a, b) => (rank(a) === rank(b) ? 0 : rank(a) < rank(b) ? -1 : 1))
    .flatMap(([from, all]) => {
      const source =
        JSON.stringify(from) + (from.endsWith(".json") && importExtension === ".js" ? ' with { type: "json" }' : "");
      const whole = all.filter(({ imported }) => /^(\*|default)$/.test(imported));
      const named = all
        .filter((one) => one.imported !== "" && !whole.includes(one))
        .sort((a, b) => a.imported.localeCompare(b.imported, "en"));
      const areTypes = named.every(({ isType }) => isType);
      const list = named.map(
        ({ imported, local, isType }) =>
          `${isType && !areTypes ? "type " : ""}${imported}${local === imported ? "" : ` as ${local}`}`,
      );
      return [
        ...(all.some(({ imported }) => imported === "") && whole.length === 0 && areTypes ? [`import ${source};`] : []),
        ...whole.map(
          ({ imported, local, isType }) =>
            `import ${isType ? "type " : ""}${imported === "*" ? "* as " : ""}${local} from ${source};`,
        ),
        ...(list.length > 0 ? [`import ${areTypes ? "type " : ""}{ ${list.join(", ")} } from ${source};`] : []),
      ];
    })
    .join("\n");
}
