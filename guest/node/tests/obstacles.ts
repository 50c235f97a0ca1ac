// Finds what in the tests' text needs the solution in their own process.

import { basename } from "path";
import { isBuiltin } from "../loader";
import { Source } from "../request";
import { isPath } from "../resolver";
import { Survey } from "./survey";
import { Import, TestFile } from "./test_file";

export interface Obstacle {
  reason: string;
  source: Source;
  title: string | undefined; // Of the only test that it concerns.
}

type Found = [at: number, reason: string];

const MODULES: [RegExp, string][] = [
  [/^(child_process|worker_threads|cluster|execa)$/, "starts a process or a thread"],
  [/^(net|https?|http2|dgram|tls|supertest|nock|undici)$/, "uses sockets"],
  [/^(vm|v8|inspector|async_hooks|rewire)$/, "looks inside the engine"],
  [/^(stream|readline)(\/|$)/, "uses streams"],
  [/^(proxyquire|mock-require|mock-fs|esmock|testdouble)$/, "replaces modules"],
  [/^(jsdom|@testing-library\/.*)$/, "uses a document"],
];
const FILES = /^(fs|fs\/promises|fs-extra)$/;

const PATHS: [RegExp, string][] = [
  [
    /^(jest\.(mock|doMock|setMock|unstable_mockModule|enableAutomock|createMockFromModule)|(\w+\.)?mock\.module)$/,
    "replaces a module",
  ],
  [/^process\.(stdin|chdir|memoryUsage)\b/, "uses the state of its process"],
  [
    /^(SharedArrayBuffer|Atomics|WeakRef|FinalizationRegistry|(global(This)?\.)gc)\b/,
    "depends on shared memory",
  ],
];
const BUILTINS =
  /^(Array|Object|String|Number|Boolean|JSON|Promise|Map|Set|RegExp|Function|Reflect|BigInt|Date|crypto|performance)$/;

export function findObstacles(survey: Survey): Obstacle[] {
  const data = survey.sources.files
    .filter((file) => file.role === "tests" && !("script" in file))
    .map((file) => file.name);
  return [...survey.reached].flatMap((file) => {
    const found = [
      ...inImports(file, data),
      ...inCode(file),
      ...inStrings(file, data),
      ...inSupport(file),
    ];
    return found.map(([at, reason]) => ({
      reason: `${file.source.name}:${file.tokens.line(at)} ${reason}`,
      source: file.source,
      title: file.titleAround(at),
    }));
  });
}

/** Where the names that an import gives are used, or the import itself if it gives none. */
function usesOf({ tokens }: TestFile, { at, bindings }: Import): number[] {
  const names = bindings.map((binding) => tokens.word(binding));
  if (names.length === 0) return [at];
  return tokens.where(
    (use) => use > at && tokens.isVariable(use) && names.includes(tokens.word(use)),
  );
}

function namesData(text: string | undefined, data: string[]): boolean {
  return text !== undefined && data.some((name) => basename(text) === basename(name));
}

/** Whether the tokens at `at` call `readFile` for a file of the tests' own. */
function readsData({ tokens }: TestFile, at: number, data: string[]): boolean {
  const path = tokens.path(at);
  const open = at + 2 * path.length - 1;
  if (!/^readFile(Sync)?$/.test(path.at(-1)!) || tokens.word(open) !== "(") return false;
  return tokens.all
    .slice(open, tokens.all[open].partner)
    .some(({ kind, text }) => kind === "string" && namesData(text, data));
}

function inImports(file: TestFile, data: string[]): Found[] {
  const { tokens } = file;
  return file.imports.flatMap((imported): Found[] => {
    const specifier = imported.specifier.replace(/^node:/, "");
    if (isPath(specifier) || /^(assert|test|process|console)\b/.test(specifier)) return [];
    const uses = usesOf(file, imported);
    const where = (test: (at: number) => boolean, reason: string): Found[] =>
      uses.filter(test).map((at) => [at, reason]);
    const reason = MODULES.find(([pattern]) => pattern.test(specifier))?.[1];
    if (reason) return where(() => true, reason);
    if (FILES.test(specifier)) return where((at) => !readsData(file, at, data), "uses files");
    const patches = where((at) => isPatched(file, at), `patches the module ${specifier}`);
    if (isBuiltin(imported.specifier) || /^(@jest\/|expect$|chai)/.test(specifier)) return patches;
    const isClass = (at: number): boolean =>
      /^(new|instanceof)$/.test(tokens.word(at - 1)) ||
      /^(toBeInstanceOf|toThrow(Error)?|any)$/.test(tokens.word(at - 2));
    return [
      ...patches,
      ...where(isClass, `uses a class of ${specifier}, of which each process has its own`),
    ];
  });
}

/** `a.b = c`, `spyOn(a, "b")` and their like, for the `a` at `at`. */
function isPatched({ tokens }: TestFile, at: number): boolean {
  const path = tokens.path(at);
  const isSpied =
    /^(spyOn|method|stub|spy|replaceProperty|defineProperty)$/.test(tokens.word(at - 2)) &&
    tokens.word(at - 1) === "(";
  return isSpied || (path.length > 1 && tokens.word(at + 2 * path.length - 1) === "=");
}

function inCode(file: TestFile): Found[] {
  const { tokens } = file;
  return tokens
    .where((at) => tokens.isVariable(at))
    .flatMap((at): Found[] => {
      const path = tokens.path(at).join(".");
      const reason = PATHS.find(([pattern]) => pattern.test(path))?.[1];
      if (reason) return [[at, reason]];
      const around = tokens.all[at].within;
      const isCompared = around > 0 && /equal/i.test(tokens.word(around - 1));
      if (/^URL(SearchParams)?$/.test(path) && tokens.word(at - 1) === "new" && isCompared)
        return [[at, `compares with a ${path}, which stays in its process`]];
      const isClock = path === "Date" || path === "Date.now";
      if (BUILTINS.test(tokens.word(at)) && !isClock && isPatched(file, at))
        return [[at, `patches ${path}`]];
      const isConstant = tokens.string(at + 2) !== undefined && tokens.word(at + 3) === ")";
      const evaluates =
        /^(eval|Function)$/.test(path) && tokens.word(at + 1) === "(" && !isConstant;
      return evaluates ? [[at, "runs text as code"]] : [];
    });
}

/** A sealed solution cannot open a file of the tests' whose name they pass it. */
function inStrings(file: TestFile, data: string[]): Found[] {
  const { tokens } = file;
  const isRead = (at: number): boolean => {
    for (let open = at; open >= 0; open = tokens.all[open].within) {
      if (/^(readFile(Sync)?|require|import|from)$/.test(tokens.word(open - 1))) return true;
    }
    return false;
  };
  const folders = new Set(data.flatMap((name) => name.split("/").slice(-2, -1)));
  const namesFolder = (at: number): boolean =>
    tokens.word(at - 2) === "__dirname" &&
    tokens
      .string(at)
      ?.split("/")
      .some((part) => folders.has(part)) === true;
  const found = tokens.where(
    (at) => (namesData(tokens.string(at), data) || namesFolder(at)) && !isRead(at),
  );
  const wantsDocument = /@jest-environment\s+jsdom/.test(tokens.source);
  return wantsDocument
    ? [[0, "uses a document"]]
    : found.map((at) => [at, "names a file of the tests"]);
}

/** Each process loads its own copy of a support file. One that checks results is the tests' alone. */
function inSupport({ tokens, source }: TestFile): Found[] {
  if (source.role !== "support" || /assert|expect|exit/i.test(source.text)) return [];
  const isState = (at: number): boolean => {
    if (tokens.word(at).startsWith("#")) return true;
    if (tokens.all[at].within >= 0) return false;
    const isEmpty =
      tokens.all[at + 3]?.partner === at + 4 ||
      /^new(Map|Set)$/.test(tokens.word(at + 3) + tokens.word(at + 4));
    return tokens.word(at) === "let" || (tokens.word(at) === "const" && isEmpty);
  };
  return tokens.where(isState).map((at) => [at, "keeps state, of which each process has its own"]);
}
