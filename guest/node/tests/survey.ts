// Reads the trusted files, before any of the solution runs: which hold tests, for which runner, and
// what they need.

import { existsSync, readFileSync } from "fs";
import { basename } from "path";
import { Needs } from "../link/tests_side";
import { isBuiltin } from "../loader";
import { Source, TestsRequest } from "../request";
import { Resolver, isPath, packageOf, readManifest } from "../resolver";
import { Sources } from "../sources";
import { TestFile } from "./test_file";

export type Runner = "jest" | "node:test" | "plain";

const NAMED_AS_TESTS = /(^|[/._-])(test|tests|spec)\.[^./]+$|(^|\/)test[_-][^/]*$/;
const COMPUTED_IMPORT = /\b(require|import)\((?!\s*["'][^"']*["']\))/;
const OTHER_RUNNERS = /^(vitest|mocha|ava|jasmine|bun:test|tap)$/;

/** The tests can judge no solution. */
export class Unfit extends Error {}

/** The machine lacks something that the tests need. */
export class Missing extends Error {
  constructor(
    what: string,
    readonly command: string,
  ) {
    super(what);
  }

  static package(name: string): Missing {
    const command = `npm install --prefix libraries ${name}  # then pass --library libraries/node_modules`;
    return new Missing(`the tests need the package ${name}`, command);
  }
}

export class Survey {
  readonly runner: Runner;
  readonly testFiles: TestFile[];
  /** The test files, and every trusted file that they lead to. */
  readonly reached = new Set<TestFile>();
  readonly resolver: Resolver;
  private readonly read = new Map<Source, TestFile>();

  constructor(
    private readonly request: TestsRequest,
    readonly sources: Sources,
  ) {
    this.resolver = new Resolver(sources);
    const likely = request.tests.likely
      .flatMap((name) => sources.at(sources.folder + name) ?? [])
      .map((source) => this.file(source));
    const imported = new Set(likely.flatMap((file) => this.importsOf(file)));
    const roots = likely.filter((file) => !imported.has(file.source));
    const ofRunners = likely.filter((file) => this.runnerOf(file) !== "plain");
    this.runner =
      (request.tests.runner as Runner) || (ofRunners[0] ? this.runnerOf(ofRunners[0]) : "plain");
    const isNamed = (file: TestFile): boolean => NAMED_AS_TESTS.test(file.source.name);
    const declares = (file: TestFile): boolean =>
      this.runnerOf(file) !== "plain" &&
      /\b[xf]?(test|it|describe|suite)(\.\w+)*\s*[(`]/.test(file.source.text);
    // By what the file asks for, since a solution could leave out the file that it would find.
    const checks = (file: TestFile): boolean =>
      file.imports.some(({ specifier }) => this.meansTheSolution(specifier, file.source));
    const chosen = roots.filter((file) =>
      this.runner === "plain"
        ? isNamed(file) || checks(file)
        : declares(file) || /\.(test|spec)\./.test(file.source.name),
    );
    this.testFiles = chosen.length > 0 ? chosen : likely.slice(0, 1);
    for (const file of this.testFiles) this.reach(file.source);
  }

  reach(source: Source): void {
    for (const next of this.closureOf(this.file(source))) this.reached.add(this.file(next));
  }

  /** A file of tests, and the trusted files that it leads to. */
  closureOf(file: TestFile): Set<Source> {
    const found = new Set([file.source]);
    for (const source of found) {
      for (const next of this.importsOf(this.file(source)))
        if (next.role !== "solution") found.add(next);
    }
    return found;
  }

  /** Whether a trusted file imports the solution, or replaces a global that it may use. */
  touchesTheSolution(source: Source): boolean {
    const file = this.file(source);
    return (
      file.replacedGlobals().length > 0 ||
      file.imports.some(({ specifier }) => this.meansTheSolution(specifier, source))
    );
  }

  /** The exports of a file of the solution's that the tests do nothing with but call. */
  calledExportsOf(source: Source): string[] {
    return [...this.reached].flatMap((file) =>
      file.imports
        .filter(({ specifier }) => this.resolver.find(specifier, file.source) === source)
        .flatMap((imported) => file.onlyCalled(imported)),
    );
  }

  /** Throws Unfit or Missing. `isMapped` says whether the runner's settings explain an import. */
  check(isMapped: (specifier: string) => boolean = () => false): void {
    if (this.testFiles.length === 0) throw new Unfit("there is no file of tests");
    for (const file of this.reached) {
      const { name } = file.source;
      const other = file.imports.find(({ specifier }) => OTHER_RUNNERS.test(specifier))?.specifier;
      if (other || (this.runner === "jest" && file.callsGlobal(/^(before|after|context)$/))) {
        throw new Unfit(
          `${name} is written for ${other ?? "mocha"}, and the runners are jest and node:test`,
        );
      }
      const runner = this.runnerOf(file);
      if (runner !== "plain" && runner !== this.runner && this.testFiles.includes(file)) {
        throw new Unfit(`${name} is written for ${runner}, and the runner is ${this.runner}`);
      }
      // tsc drops an import that gives only types.
      const script = file.source.map
        ? readFileSync(this.sources.pathOf(file.source), "utf8")
        : file.source.text;
      for (const { specifier, isOptional } of file.imports) {
        if (isOptional || isPath(specifier) || isBuiltin(specifier) || isMapped(specifier))
          continue;
        if (script.includes(specifier) && !this.resolver.isOwn(specifier, file.source))
          this.demand(packageOf(specifier));
      }
    }
    const isTrusted = this.sources.files.some(
      ({ name, role }) => name === "package.json" && role !== "solution",
    );
    if (isTrusted)
      Object.keys(Object(readManifest(this.sources.folder).dependencies)).forEach((name) =>
        this.demand(name),
      );
  }

  /** Whether the tests import something that is, or was meant to be, the solution's. */
  mayImportTheSolution(): boolean {
    return [...this.reached].some(
      ({ source, tokens }) =>
        COMPUTED_IMPORT.test(source.text) ||
        tokens.all.some(({ kind, text }, at) => {
          if (
            kind !== "string" ||
            !/^(from|import|require|requireActual)$/.test(
              tokens.word(at - (tokens.word(at - 1) === "(" ? 2 : 1)),
            )
          )
            return false;
          const role = this.resolver.find(text, source)?.role;
          return role ? role === "solution" : !isBuiltin(text) && !text.startsWith("@jest/");
        }),
    );
  }

  needs(): Needs {
    const files = [...this.reached];
    const called = files.flatMap(({ tokens }) =>
      tokens
        .where((at) => tokens.word(at - 1) === "." && tokens.word(at + 1) === "(")
        .map((at) => tokens.word(at)),
    );
    const hasClasses = ({ role, text }: Source): boolean =>
      role === "support" && /\bclass\b|\bthis\b/.test(text);
    return {
      folder: this.sources.folder,
      ambient: files.flatMap((file) => file.replacedGlobals()),
      called: new Set(called),
      capitalised: new Set(
        files.flatMap(({ tokens }) =>
          tokens.where((at) => /^[A-Z]/.test(tokens.word(at))).map((at) => tokens.word(at)),
        ),
      ),
      support: files.map((file) => file.source).filter(hasClasses),
      aliases: this.resolver.aliases,
    };
  }

  private meansTheSolution(specifier: string, importer: Source): boolean {
    const { resolver, sources } = this;
    const isData =
      specifier.endsWith(".json") ||
      sources.files.some(
        ({ name, role }) =>
          role !== "solution" &&
          specifier.endsWith(`/${basename(name, ".json")}`) &&
          name.endsWith(".json"),
      );
    if (isData || !(isPath(specifier) || resolver.isOwn(specifier, importer))) return false;
    return (resolver.find(specifier, importer)?.role ?? "solution") === "solution";
  }

  private demand(name: string): void {
    if (this.request.tests.packageFolders.some((folder) => existsSync(`${folder}/${name}`))) return;
    if (/^(@[\w-][\w.-]*\/)?[\w][\w.-]*$/.test(name)) throw Missing.package(name);
    throw new Unfit(`the tests import '${name}', which is neither a file nor a package`);
  }

  private runnerOf(file: TestFile): Runner {
    if (file.importsAny(/^node:test$/)) return "node:test";
    return file.importsAny(/^@jest\/globals$/) || file.usesGlobalRunner() ? "jest" : "plain";
  }

  private importsOf(file: TestFile): Source[] {
    return file.imports.flatMap(
      ({ specifier }) => this.resolver.find(specifier, file.source) ?? [],
    );
  }

  private file(source: Source): TestFile {
    const file = this.read.get(source) ?? new TestFile(source);
    this.read.set(source, file);
    return file;
  }
}
