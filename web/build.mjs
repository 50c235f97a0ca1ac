// Writes built/, which is committed and embedded in the program. Run by ./dev.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

rmSync("built", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    { in: "src/main.ts", out: "page/page" },
    { in: "styles/page.css", out: "page/page" },
    { in: "src/report.ts", out: "report/report" },
    { in: "styles/report.css", out: "report/report" },
  ],
  outdir: "built",
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2022",
});
for (const name of ["page.html", "page.svg"]) copyFileSync(name, `built/page/${name}`);

const packages = new Set(
  Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  ),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  return `== ${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`;
});
writeFileSync(
  "built/page/page.licenses.txt",
  ["proctor's web page includes these packages.\n", ...notices].join("\n"),
);
