// Which file each spec and each copied declaration goes to.
import path from "node:path";
import { memo } from "../../graph/collections.js";
import { importExtensionAt, mustBeModule } from "../../typescript/programs.js";
import { MARKS, type Snippet, type Translation } from "../translate/model.js";

export interface Destination {
  /** The path of the spec, with no extension. What goes with it is in a folder of the same name. */
  stem: string;
  extension: string;
  /** What a relative import ends in, for a file that ends in `.ts`. */
  importExtension: string;
}

/** Any name, as one that every file system and every import can take. */
export function fileName(name: string): string {
  const words = name.replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1-$2").toLowerCase();
  const dashed = words.replace(/[^\p{L}\p{N}_]+/gu, "-");
  return dashed.slice(0, 60).replace(/^-|-$/g, "") || "graph";
}

export function destinationOf(out: string, name: string): Destination {
  const given = /\.m?ts$/.exec(out)?.[0];
  const stem = given ? out.slice(0, -given.length) : path.join(out, name);
  const extension = given ?? (mustBeModule(`${stem}.ts`) ? ".mts" : ".ts");
  return { stem, extension, importExtension: importExtensionAt(stem + extension) };
}

export function linksIn(code: Snippet): number[] {
  return [...code.matchAll(MARKS)].flatMap(([, kind, index]) => (kind === "export" ? [] : Number(index)));
}

export function piecesIn({ links }: Translation, code: Snippet): number[] {
  return linksIn(code).flatMap((index) => {
    const { to } = links[index]!;
    return "piece" in to ? to.piece : [];
  });
}

export interface Homes {
  specs: string[];
  /** Absent for a piece that nothing uses. */
  pieces: (string | undefined)[];
}

/** A piece goes into a spec if it comes from that graph's file and nothing else uses it. The rest mirror their files. */
export function layOut(translation: Translation, bodies: readonly Snippet[], { stem, extension }: Destination): Homes {
  const { specs, pieces } = translation;
  const taken = new Set<string>();
  const claim = (wanted: string): string => {
    let file = wanted;
    for (let n = 2; taken.has(file); n++) file = `${wanted}-${n}`;
    taken.add(file);
    return file + extension;
  };
  const specFiles = specs.map(({ name }, at) => claim(at === 0 ? stem : `${stem}-${fileName(name)}`));
  const mirrorOf = memo((source: string) => {
    const { name, dir } = path.parse(source);
    return claim(path.join(stem, fileName(name === "index" ? path.basename(dir) : name)));
  });

  const homes: Homes["pieces"] = pieces.map(() => undefined);
  const open = specs.flatMap(({ statements }, at) =>
    [...piecesIn(translation, bodies[at]!), ...statements].map((index): [number, string] => [index, specFiles[at]!]),
  );
  for (const [index, user] of open) {
    const { file, topic, code, statements } = pieces[index]!;
    const spec = specs[specFiles.indexOf(user)];
    const isOwn = spec !== undefined && (file ?? spec.file) === spec.file && (homes[index] ?? user) === user;
    const home = isOwn ? user : mirrorOf(file ?? topic);
    if (homes[index] === home) continue;
    homes[index] = home;
    for (const used of [...piecesIn(translation, code), ...statements]) if (used !== index) open.push([used, home]);
  }
  return { specs: specFiles, pieces: homes };
}
