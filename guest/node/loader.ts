// Loads the project's files, CommonJS and ES modules alike, and each may import the other kind.
// Packages and Node's own modules are left to Node.

import { readFileSync } from "fs";
import Module, { builtinModules } from "module";
import { dirname, resolve as resolvePath } from "path";
import { fileURLToPath } from "url";
import vm from "vm";
import { attempt, isObject, setImmediate } from "./host";
import { Source } from "./request";
import { Resolver, isPath } from "./resolver";
import { CompileError, Sources, summary } from "./sources";
import { Compiled, compile, quietly } from "./syntax";

// Taken now, since the loader replaces it.
const { createRequire } = Module;

const REQUIRED = /\brequire\(\s*["'`]([^"'`\n]+)["'`]/g;

interface Options {
  /** Gives the exports of a file of the solution's, which is then never read. */
  standIn?(source: Source): unknown;
  /** Files that `standIn` requires. */
  linkedFirst?: Source[];
  rewrite?(source: Source, code: string): string;
  exposesNames?: boolean;
}

interface Run {
  isMain?: boolean;
  /** Called just before the file's code starts. Its result is called when that first pauses. */
  starting?(): () => void;
  loaded?(exports: unknown): void;
  failed(error: unknown): void;
}

interface Unit {
  code: string;
  compiled: Compiled;
  linking?: Promise<void>;
  lookUp?: unknown;
}

export const isBuiltin = (specifier: string): boolean =>
  specifier.startsWith("node:") || builtinModules.includes(specifier);

export class Loader {
  readonly resolver: Resolver;
  /** Stand in for Node's modules, by their names without "node:". */
  readonly provided = new Map<string, unknown>();
  private readonly units = new Map<Source, Unit>();
  private readonly wrappers = new Map<unknown, vm.SyntheticModule>();
  private readonly cache = createRequire(__filename).cache;
  private main: Source | undefined;

  constructor(
    private readonly sources: Sources,
    private readonly options: Options = {},
  ) {
    this.resolver = new Resolver(sources);
    Reflect.set(Module, "createRequire", (place: string | URL) => {
      const source = sources.at(
        String(place).startsWith("file:") ? fileURLToPath(place) : String(place),
      );
      return source ? this.requireFor(source) : createRequire(place);
    });
  }

  /** A script with no module behind it starts at once, as Node would start it. */
  run(source: Source, { isMain, starting, loaded, failed }: Run): void {
    if (isMain) {
      this.main = source;
      process.argv[1] = this.sources.pathOf(source);
      process.mainModule = this.newModule(source);
    }
    const start = (): void => {
      const paused = starting?.();
      let exports: unknown;
      try {
        const module = this.moduleOf(source);
        if (module) return void module.evaluate().then(() => loaded?.(module.namespace), failed);
        exports = this.require(source);
      } catch (error) {
        return failed(error);
      } finally {
        paused?.();
      }
      loaded?.(exports);
    };
    let linking: Promise<void> | undefined;
    try {
      const first = (this.options.linkedFirst ?? []).flatMap((other) => this.link(other) ?? []);
      linking =
        first.length > 0 ? Promise.all(first).then(() => this.link(source)) : this.link(source);
    } catch (error) {
      return failed(error);
    }
    if (linking) linking.then(() => setImmediate(start), failed);
    else start();
  }

  /** Throws CompileError. */
  parse(source: Source): void {
    this.unit(source);
  }

  /** Finds a function that a script defines and does not export. */
  topLevelOf(source: Source): (name: string) => unknown {
    return (name) => {
      const { lookUp } = this.unit(source);
      const isOwn = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) && name !== "require";
      const found: unknown = isOwn && attempt(() => (lookUp as Function)(name), undefined);
      return found === Reflect.get(globalThis, name) ? undefined : found;
    };
  }

  /** Makes the next import of each file run it again. */
  forget(): void {
    for (const source of this.sources.all) delete this.cache[this.sources.pathOf(source)];
    this.units.clear();
  }

  /** Keeps what ES modules have imported from `exports` in step with it. */
  rebind(exports: object): void {
    const wrapper = this.wrappers.get(exports);
    if (wrapper?.status === "evaluated") bind(wrapper, exports, Object.keys(wrapper.namespace));
  }

  /** A module must have been linked, which `run` does for all that are imported by name. */
  require(source: Source): unknown {
    const path = this.sources.pathOf(source);
    const cached = this.cache[path];
    if (cached) return cached.exports;
    const esm = this.moduleOf(source);
    const module = source === this.main ? process.mainModule! : this.newModule(source);
    this.cache[path] = module;
    try {
      if (esm) {
        module.exports = evaluateNow(esm, source);
      } else if (this.standsIn(source)) {
        module.exports = this.options.standIn?.(source);
      } else {
        const unit = this.unit(source);
        unit.lookUp = (unit.compiled as () => unknown)();
      }
    } catch (error) {
      delete this.cache[path];
      throw error;
    }
    module.loaded = true;
    return module.exports;
  }

  private standsIn(source: Source): boolean {
    return source.role === "solution" && this.options.standIn !== undefined;
  }

  private moduleOf(source: Source): vm.SourceTextModule | undefined {
    const compiled = this.standsIn(source) ? undefined : this.unit(source).compiled;
    return typeof compiled === "function" ? undefined : compiled;
  }

  private newModule(source: Source): Module {
    const filename = this.sources.pathOf(source);
    // Older programs tell that they are the main one by having no parent.
    const parent = source === this.main ? null : process.mainModule;
    const module = Object.assign(new Module(filename), { filename });
    return Object.defineProperty(module, "parent", { value: parent });
  }

  private unit(source: Source): Unit {
    let unit = this.units.get(source);
    if (unit) return unit;
    const path = this.sources.pathOf(source);
    const text = readFileSync(path, "utf8");
    const code = this.options.rewrite?.(source, text) ?? text;
    const commonJs = (): Record<string, unknown> => {
      const module =
        source === this.main ? process.mainModule! : (this.cache[path] ?? this.newModule(source));
      const require = this.requireFor(source);
      return {
        exports: module.exports,
        require,
        module,
        __filename: path,
        __dirname: dirname(path),
      };
    };
    const importModule = async (specifier: string): Promise<vm.Module> => {
      const target = this.resolver.find(specifier, source);
      if (target) await this.link(target);
      const module = await this.dependency(specifier, source);
      await module.evaluate();
      return module;
    };
    const file = { path, commonJs, importModule, isMain: () => source === this.main };
    unit = { code, compiled: compile(code, file, this.options.exposesNames && !source.map) };
    this.units.set(source, unit);
    return unit;
  }

  private requireFor(importer: Source): NodeJS.Require {
    const native = createRequire(this.sources.pathOf(importer));
    const require = (specifier: string): unknown => {
      if (isBuiltin(specifier)) {
        return this.provided.get(specifier.replace("node:", "")) ?? native(specifier);
      }
      const source = this.resolver.find(specifier, importer);
      if (source) return this.require(source);
      const found = attempt(() => native.resolve(specifier), "");
      // Node would follow the solution's package.json anywhere, even to the expected values.
      const asked = resolvePath(dirname(this.sources.pathOf(importer)), specifier);
      const isAsked = [asked, `${asked}.json`, `${asked}/index.json`].includes(found);
      if (!found || (isPath(specifier) && found.startsWith(this.sources.folder) && !isAsked))
        throw notFound(specifier, importer);
      return native(specifier);
    };
    const resolve = (specifier: string): string => {
      const source = this.resolver.find(specifier, importer);
      return source ? this.sources.pathOf(source) : native.resolve(specifier);
    };
    return Object.assign(require, native, { resolve: Object.assign(resolve, native.resolve) });
  }

  /** Links each module that `source` is, or requires. Nothing if there is none. */
  private link(source: Source, seen = new Set<Source>()): Promise<void> | undefined {
    if (seen.has(source) || this.standsIn(source)) return undefined;
    seen.add(source);
    const unit = this.unit(source);
    const required = [...unit.code.matchAll(REQUIRED)].flatMap(([, specifier]) => {
      const target = isBuiltin(specifier) ? undefined : this.resolver.find(specifier, source);
      // The text may be in a comment, so a fault is left for `require` to meet.
      return (target && attempt(() => this.link(target, seen)?.catch(() => {}), undefined)) ?? [];
    });
    const module = this.moduleOf(source);
    if (module?.status === "unlinked") {
      unit.linking = module
        .link((specifier, importer) =>
          this.dependency(specifier, this.sources.at(importer.identifier)!),
        )
        .catch((error: unknown) => {
          const lacksExport = /^SyntaxError: .* does not provide an export/.test(summary(error));
          throw lacksExport ? new CompileError(summary(error)) : error;
        });
    }
    if (!unit.linking && required.length === 0) return undefined;
    return Promise.all([...required, unit.linking]).then(() => {});
  }

  /** A script runs as soon as a module imports it, since only that shows its exports. */
  private async dependency(specifier: string, importer: Source): Promise<vm.Module> {
    const source = isBuiltin(specifier) ? undefined : this.resolver.find(specifier, importer);
    const module = source && this.moduleOf(source);
    if (module) return module;
    if (source) await this.link(source);
    if (source || isBuiltin(specifier) || specifier.endsWith(".json")) {
      return this.wrap(this.requireFor(importer)(specifier));
    }
    if (isPath(specifier)) throw notFound(specifier, importer);
    return this.wrap(await importPackage(specifier, importer, this.sources.pathOf(importer)));
  }

  private async wrap(exports: unknown): Promise<vm.Module> {
    let wrapper = this.wrappers.get(exports);
    if (wrapper) return wrapper;
    const keys = isObject(exports) ? Object.keys(exports) : [];
    const names = [...new Set(isModule(exports) ? keys : [...keys, "default"])];
    const evaluate = (): void => bind(wrapper!, exports, names);
    wrapper = quietly(() => new vm.SyntheticModule(names, evaluate));
    this.wrappers.set(exports, wrapper);
    await wrapper.link(() => wrapper);
    return wrapper;
  }
}

function isModule(exports: unknown): boolean {
  return (
    isObject(exports) &&
    ("__esModule" in exports || Reflect.get(exports, Symbol.toStringTag) === "Module")
  );
}

function bind(wrapper: vm.SyntheticModule, exports: unknown, names: string[]): void {
  for (const name of names) {
    const isWhole = name === "default" && !isModule(exports);
    wrapper.setExport(name, isWhole ? exports : Reflect.get(exports as object, name));
  }
}

function evaluateNow(module: vm.SourceTextModule, source: Source): unknown {
  if (module.status === "unlinked") throw new Error(`${source.name} is an ES module: import it`);
  module.evaluate().catch(() => {});
  if (module.status === "errored") throw module.error;
  return Object.defineProperty({ ...module.namespace }, "__esModule", { value: true });
}

function notFound(specifier: string, importer: Source): Error {
  const error = new CompileError(`${importer.name}: cannot find the module '${specifier}'`);
  return Object.assign(error, { code: "MODULE_NOT_FOUND" });
}

/** Node's own `import`, as the file at `path` would call it. */
async function importPackage(specifier: string, importer: Source, path: string): Promise<unknown> {
  const host = new Module(path) as Module & { _compile(code: string, path: string): void };
  host._compile("module.exports = (specifier) => import(specifier);", path);
  try {
    return await host.exports(specifier);
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ERR_MODULE_NOT_FOUND";
    throw isMissing ? notFound(specifier, importer) : error;
  }
}
