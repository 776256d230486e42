// Bundles each src/NAME/main.tsx as the page NAME. Run by tasks.py: node bundle.mjs OUT [NAME...]
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const [out, ...only] = process.argv.slice(2);
const pages = readdirSync("src").filter(
  (name) => existsSync(`src/${name}/main.tsx`) && (!only.length || only.includes(name)),
);

const common = {
  outdir: out,
  target: ["es2022", "safari16"],
  bundle: true,
  minify: true,
  metafile: true,
  logLevel: "warning",
};
const entries = (names) => Object.fromEntries(names.map((name) => [name, `src/${name}/main.tsx`]));
const buildOrExit = (options) => build({ ...common, ...options }).catch(() => process.exit(1));

const { metafile } = await buildOrExit({
  entryPoints: entries(pages.filter((name) => name !== "export")),
  chunkNames: "parts/[name]-[hash]",
  assetNames: "parts/[name]-[hash]",
  loader: { ".woff2": "file" },
  format: "esm",
  splitting: true,
});

// An exported game is one file, so its script and its style refer to no other.
if (pages.includes("export")) {
  const { metafile } = await buildOrExit({
    entryPoints: entries(["export"]),
    alias: { "@fontsource-variable/nunito/wght.css": "./src/export/font.css" },
    loader: { ".woff2": "dataurl" },
    format: "iife",
  });
  appendFileSync(join(out, "export.js"), `/*\n${licences(metafile)}*/\n`);
}

/** The licences of the packages in the bundle, which must travel with it. */
function licences(metafile) {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const texts = [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => {
        const name = folder.split("node_modules/").at(-1);
        return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
      }),
  );
  return texts.join("\n\n");
}

if (!only.length) writeFileSync(join(out, "licences.txt"), licences(metafile));
copyFileSync("src/shared/icon.svg", join(out, "icon.svg"));
