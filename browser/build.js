// Bundles the site's scripts, with the libraries that they import, into the Python package.
import { build } from "esbuild";

await build({
  entryPoints: { workspace: "workspace/main.js" },
  outdir: "../autograder/built",
  bundle: true,
  minify: true,
  target: "es2022",
});
