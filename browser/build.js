// Bundles the site's scripts, with the libraries that they import, into the Python package.
// Usage: node build.js [PARENT], which writes PARENT/built. The default is the package's folder.
// To add a package, run `../.venv/bin/npm install NAME` here. A build runs no package's install
// script, and writes the bundle's licences to built/LICENSES.txt.
import fs from "node:fs";
import path from "node:path";

import { build } from "esbuild";

const here = import.meta.dirname;
const outdir = path.resolve(process.argv[2] ?? path.join(here, "../autograder"), "built");

const FONTS = `==== KaTeX's fonts

Copyright (c) 2009-2010, Design Science, Inc., and (c) 2014-2018, Khan Academy, with the names of
the fonts as Reserved Font Names. They are licensed under the SIL Open Font License, Version 1.1,
which is at https://openfontlicense.org. Each font's own name table says so.
`;

const withoutTrueType = {
  name: "without-truetype",
  setup(build) {
    build.onLoad({ filter: /katex\.css$/ }, (file) => ({
      contents: fs.readFileSync(file.path, "utf8").replace(/, *url\(\S*\.ttf\)[^;]*/g, ""),
      loader: "css",
    }));
  },
};

const { outputFiles, metafile } = await build({
  entryPoints: {
    workspace: "workspace/main.js",
    katex: "formulas/katex.js",
    formulas: "formulas/formulas.css",
  },
  absWorkingDir: here,
  outdir,
  bundle: true,
  minify: true,
  target: "es2022",
  // The site serves .woff2. Saved pages are given parts of the .woff, which Python can read.
  loader: { ".woff2": "file", ".woff": "file" },
  plugins: [withoutTrueType],
  // Browsers keep a font for good, so its name must change with it.
  assetNames: "[name]-[hash]",
  metafile: true,
  write: false,
}).catch((error) => {
  // esbuild has printed a fault in the code already.
  if (error.errors) process.exit(1);
  throw error;
});

const files = new Map(outputFiles.map((file) => [file.path, file.contents]));
files.set(path.join(outdir, "LICENSES.txt"), Buffer.from(licences(Object.keys(metafile.inputs))));
replaceFiles(files);

/** Gather the licence of each package that one of `inputs` belongs to. */
function licences(inputs) {
  const folders = inputs.map((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const texts = [...new Set(folders.filter(Boolean))].sort().map((relative) => {
    const folder = path.resolve(here, relative);
    const { name, version } = JSON.parse(fs.readFileSync(path.join(folder, "package.json")));
    const file = fs.readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    if (!file) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
    const text = fs.readFileSync(path.join(folder, file), "utf8").trim();
    return `==== ${name} ${version}\n\n${text}\n`;
  });
  return ["The files in this folder hold parts of these packages.\n", ...texts, FONTS].join("\n");
}

/** Make the folder hold just `files`. A site that is running never sees half of one. */
function replaceFiles(files) {
  for (const [file, contents] of files) {
    if (fs.existsSync(file) && fs.readFileSync(file).equals(contents)) continue;
    const draft = `${file}.${process.pid}.part`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(draft, contents);
    fs.renameSync(draft, file);
  }
  // A draft may be that of another build, which is running now.
  for (const name of fs.readdirSync(outdir, { recursive: true })) {
    const file = path.join(outdir, name);
    const isStale = !files.has(file) && !name.endsWith(".part") && fs.statSync(file).isFile();
    if (isStale) fs.rmSync(file, { force: true });
  }
}
