// Bundles each src/NAME/main.tsx as the page NAME. Run by tasks.py: node bundle.mjs OUT [NAME...]
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const [out, ...only] = process.argv.slice(2);
const pages = readdirSync("src").filter(
  (name) => existsSync(`src/${name}/main.tsx`) && (!only.length || only.includes(name)),
);

const { metafile } = await build({
  entryPoints: Object.fromEntries(pages.map((name) => [name, `src/${name}/main.tsx`])),
  outdir: out,
  chunkNames: "parts/[name]-[hash]",
  assetNames: "parts/[name]-[hash]",
  loader: { ".woff2": "file" },
  format: "esm",
  target: ["es2022", "safari16"],
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  logLevel: "warning",
}).catch(() => process.exit(1));

/** The licences of the packages in the bundle, which must travel with it. */
function licences() {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => {
        const name = folder.split("node_modules/").at(-1);
        return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
      }),
  );
}

if (!only.length) writeFileSync(join(out, "licences.txt"), licences().join("\n\n"));
copyFileSync("src/shared/icon.svg", join(out, "icon.svg"));
