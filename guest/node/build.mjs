// Bundles the driver into built/, which is committed so that running JavaScript needs no compiler.

import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["driver.ts", "plug_in.ts"],
  outdir: "built",
  bundle: true,
  platform: "node",
  target: "node16.14",
  minifyWhitespace: true,
  lineLimit: 200,
  logLevel: "warning",
});
