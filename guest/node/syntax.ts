// Compiles a file as CommonJS or as an ES module, whichever it is written as.

import { pathToFileURL } from "url";
import { dirname } from "path";
import vm from "vm";
import { CompileError, summary } from "./sources";

const COMMON_NAMES = ["exports", "require", "module", "__filename", "__dirname"];

/** Gives a script's top-level names to whoever runs it. */
const EXPOSE = "\n;return (...$name) => eval($name[0]);";

export interface Surroundings {
  path: string;
  isMain(): boolean;
  commonJs(): Record<string, unknown>; // The values of COMMON_NAMES.
  importModule(specifier: string): Promise<vm.Module>;
}

export type Compiled = vm.SourceTextModule | (() => unknown);

/** Node warns of the `vm` modules, and standard error is the program's. */
export function quietly<Result>(make: () => Result): Result {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return make();
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** A script becomes a function that runs it. Throws CompileError. */
export function compile(text: string, file: Surroundings, exposesNames = false): Compiled {
  const code = text.replace(/^\uFEFF?(#!)?/, (_, shebang) => (shebang ? "//" : ""));
  try {
    if (!file.path.endsWith(".mjs"))
      return compileScript(code + (exposesNames ? EXPOSE : ""), file);
  } catch {
    // It may be a module.
  }
  // Models mix `require` with `import`, which tsc and Babel allow.
  const borrowed = COMMON_NAMES.filter((name) => new RegExp(`(?<![.\\w])${name}\\b`).test(code));
  const preamble = (names: string[]): string =>
    names.length > 0 ? `const { ${names.join(", ")} } = import.meta.commonJs;` : "";
  for (let names = borrowed; ;) {
    try {
      return compileModule(preamble(names) + code, file);
    } catch (error) {
      const rest = names.filter((name) => !summary(error).includes(`'${name}' has already been`));
      if (rest.length === names.length) throw explain(error, code, file.path);
      names = rest;
    }
  }
}

function compileScript(code: string, file: Surroundings): () => unknown {
  const options = { filename: file.path, importModuleDynamically: file.importModule };
  const body = vm.compileFunction(code, COMMON_NAMES, options);
  return () => {
    const values = file.commonJs();
    return Reflect.apply(
      body,
      values.exports,
      COMMON_NAMES.map((name) => values[name]),
    );
  };
}

function compileModule(code: string, file: Surroundings): vm.SourceTextModule {
  const { path } = file;
  const initializeImportMeta = (meta: object): void => {
    const url = pathToFileURL(path).href;
    Object.assign(meta, { url, filename: path, dirname: dirname(path), main: file.isMain() });
    Object.defineProperty(meta, "commonJs", { get: file.commonJs });
  };
  const options = {
    identifier: path,
    initializeImportMeta,
    importModuleDynamically: file.importModule,
  };
  return quietly(() => new vm.SourceTextModule(code, options));
}

/** Node gives the line of a syntax error only for a script, so the module is read as one. */
function explain(error: unknown, code: string, path: string): CompileError {
  const script = code.replace(
    /^[ \t]*(import\s[^'"]*['"].*|export\s*\{[^}]*\}.*|export(\s+default)?\s)/gm,
    (clause) => clause.replace(/[^\n]/g, " "),
  );
  let place = "";
  try {
    vm.compileFunction(`async () => {${script}\n}`, [], { filename: "" });
  } catch (located) {
    const line = Number(/^[^\n]*:(\d+)\n/.exec(String((located as Error).stack))?.[1]);
    if (line <= code.split("\n").length) place = `:${line}`;
  }
  return new CompileError(`${path.slice(process.cwd().length + 1)}${place}: ${summary(error)}`);
}
