// Puts the specs to graphc's own checks before they are written, and adds what those ask for where that keeps the meaning.
import { compile } from "../../compile.js";
import { reportOf, type Report } from "../../diagnostics/report.js";
import { liveFiles } from "../../typescript/files.js";
import { Programs } from "../../typescript/programs.js";
import type { Forms, ImportNote, Translation } from "../translate/model.js";
import { formatted } from "./format.js";
import { modulesOf } from "./modules.js";
import type { Destination } from "./places.js";
import { Remedies } from "./remedies.js";
import { specCode } from "./spec.js";
import { refuseExisting } from "./write.js";

/** Each round adds something, so there is an end. This only keeps a graph of very many loops from taking minutes. */
const MOST_ROUNDS = 40;

export async function mend(
  translate: (forms: Forms) => Translation,
  place: Destination,
  cwd: string,
): Promise<{ files: Map<string, string>; notes: ImportNote[]; report: Report }> {
  const remedies = new Remedies();
  const files = new Map<string, string>();
  const programs = new Programs(liveFiles(files));
  for (let round = 1; ; round++) {
    const translation = translate(remedies.forms);
    const bodies = translation.specs.map((draft, at) => specCode(draft, translation.links, remedies.additionsTo(at)));
    const { texts, specs } = modulesOf(translation, bodies, place);
    refuseExisting(texts.keys(), cwd);
    files.clear();
    for (const [file, text] of texts) files.set(file, await formatted(text, file));
    const loaded = programs.load(specs);
    const compiled = specs
      .map((spec) => compile(spec, loaded.get(spec)!, { withoutFixes: true }))
      .map((one) => (one.isSpec ? one : undefined));
    if (round < MOST_ROUNDS && remedies.apply(translation.specs, compiled)) continue;
    const checked = compiled.filter((one) => one !== undefined);
    const report = reportOf(checked, cwd);
    return { files, notes: [...translation.notes, ...remedies.notes(translation.specs)], report };
  }
}
