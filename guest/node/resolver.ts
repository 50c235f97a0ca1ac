// Finds the file of the project that an import means, as leniently as bundlers and jest do.

import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from "fs";
import { dirname, resolve } from "path";
import { attempt } from "./host";
import { Source } from "./request";
import { Sources } from "./sources";

const ENDINGS = ["", ".js", ".mjs", ".cjs", "/index.js", "/index.mjs", "/index.cjs"];

export interface Manifest {
  name?: string;
  main?: string;
  exports?: unknown;
  imports?: unknown;
  dependencies?: object;
  jest?: object;
}

/** As jest's `moduleNameMapper`: a pattern, and the full path that takes a match's place. */
export type Alias = [string, string];

export const isPath = (specifier: string): boolean => /^(\.\.?(\/|$)|\/|file:)/.test(specifier);

export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

export function readManifest(folder: string): Manifest {
  return attempt(() => Object(JSON.parse(readFileSync(`${folder}/package.json`, "utf8"))), {});
}

/** Makes the packages of these folders the project's `node_modules`, where Node looks for them. */
export function linkLibraries(folders: string[]): void {
  for (const folder of folders) {
    for (const entry of readdirSync(folder).filter((name) => !name.startsWith("."))) {
      const isScope = entry.startsWith("@");
      const names = isScope
        ? readdirSync(`${folder}/${entry}`).map((name) => `${entry}/${name}`)
        : [entry];
      for (const name of names.filter((name) => !existsSync(`node_modules/${name}`))) {
        mkdirSync(dirname(`node_modules/${name}`), { recursive: true });
        symlinkSync(`${folder}/${name}`, `node_modules/${name}`);
      }
    }
  }
}

export class Resolver {
  aliases: Alias[] = [];

  constructor(private readonly sources: Sources) {}

  /** Nothing for a package, a module of Node's, or a file that is not code. */
  find(specifier: string, importer: Source): Source | undefined {
    if (isPath(specifier)) {
      const path = specifier.startsWith("file:")
        ? decodeURI(new URL(specifier).pathname)
        : specifier;
      const full = resolve(dirname(this.sources.pathOf(importer)), path);
      return this.file(full) ?? this.entryOf(full);
    }
    for (const [pattern, path] of this.aliases) {
      const match = new RegExp(pattern).exec(specifier);
      if (match) return this.file(resolve(path.replace(/\$(\d+)/g, (_, group) => match[group])));
    }
    return this.isOwn(specifier, importer) ? this.byManifest(specifier) : undefined;
  }

  /** The file that a folder's package.json leads to, which the solution's may not aim at tests. */
  entryOf(folder: string): Source | undefined {
    const { main, exports } = readManifest(folder);
    const found = this.target(folder, main) ?? this.target(folder, exports);
    return found?.role === "solution" ? found : undefined;
  }

  /** Whether a bare specifier is "#name", or begins with the project's own name. */
  isOwn(specifier: string, importer: Source): boolean {
    const { folder, files } = this.sources;
    const role = files.find((file) => file.name === "package.json")?.role;
    // Tests believe only a trusted package.json, or a solution could call itself "chai".
    if (!role || (role === "solution" && importer.role !== "solution")) return false;
    return specifier.startsWith("#") || packageOf(specifier) === readManifest(folder).name;
  }

  private byManifest(specifier: string): Source | undefined {
    const { folder } = this.sources;
    const { name, exports, imports } = readManifest(folder);
    if (specifier === name) return this.entryOf(folder);
    const isExport = packageOf(specifier) === name;
    const key = isExport ? `.${specifier.slice(name.length)}` : specifier;
    for (const [pattern, target] of Object.entries(Object(isExport ? exports : imports))) {
      const [start, end] = pattern.split("*");
      if (end === undefined ? key !== start : !key.startsWith(start) || !key.endsWith(end))
        continue;
      return this.target(folder, target, key.slice(start.length, key.length - (end?.length ?? 0)));
    }
    return undefined;
  }

  private target(folder: string, target: unknown, star = ""): Source | undefined {
    if (typeof target === "string") return this.file(resolve(folder, target.replace("*", star)));
    const choices: Record<string, unknown> = Object(target);
    const chosen = choices["."] ?? choices.import ?? choices.require ?? choices.default;
    return chosen === undefined ? undefined : this.target(folder, chosen, star);
  }

  private file(path: string): Source | undefined {
    const { sources } = this;
    const find = (start: string): Source | undefined =>
      ENDINGS.map((ending) => sources.at(start + ending)).find(Boolean);
    // No build is run, so what would be in its output folder is taken from its sources.
    const unbuilt = path
      .slice(sources.folder.length)
      .replace(/^(dist|build|lib|out)(?=\/|$)/, "src");
    return find(path) ?? find(path.replace(/\.[cm]?[jt]s$/, "")) ?? find(sources.folder + unbuilt);
  }
}
