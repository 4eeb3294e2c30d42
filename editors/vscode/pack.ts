// Bundles the extension, and packs it as graphc.vsix. esbuild, tsx and TypeScript are the root package's.
import fs from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

/** The bundle holds other packages' code, so their licences go with it. */
function licencesOf(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const texts = ["../..", ...packages].map((folder) => {
    const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (licence === undefined) throw new Error(`${folder} is in the bundle, and has no licence file.`);
    const { name } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")) as { name: string };
    return `${name}\n\n${fs.readFileSync(path.join(folder, licence), "utf8").trim()}\n`;
  });
  return texts.join(`\n${"-".repeat(80)}\n\n`);
}

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node22",
  external: ["vscode"],
  metafile: true,
});
fs.writeFileSync("dist/LICENSE.txt", licencesOf(Object.keys(metafile.inputs)));
await createVSIX({ packagePath: "graphc.vsix", dependencies: false, allowMissingRepository: true, skipLicense: true });
