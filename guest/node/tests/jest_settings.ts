// Lays out the project for jest, and makes its settings from the trusted files alone.

import { mkdirSync, rmSync, writeFileSync } from "fs";
import { createRequire } from "module";
import { basename, dirname, relative, resolve } from "path";
import { attempt } from "../host";
import { Source } from "../request";
import { Alias, packageOf, readManifest } from "../resolver";
import { summary } from "../sources";
import { Session } from "./session";
import { Missing, Unfit } from "./survey";

/** Far above the judge's usual limit, since this one counts waiting for a busy processor too. */
const TEST_MILLISECONDS = 30_000;

/** These only strip types, after tsc has checked them; they could not read a stand-in. */
const REPLACED = /^(ts-jest|@swc\/jest|esbuild-jest)\b/;

/** These choose projects, or say how to report. */
const DROPPED =
  "projects reporters testResultsProcessor runner watchPlugins extensionsToTreatAsEsm collectCoverage coverageThreshold bail".split(
    " ",
  );

export const STAND_IN = "$standIn";

export interface Settings extends Record<string, unknown> {
  rootDir: string;
  preset?: string;
  transform?: Record<string, string | [string, unknown]>;
  moduleNameMapper?: Record<string, string | string[]>;
}

/** Finds packages as the installed jest does. */
export class Packages {
  private readonly require;

  constructor(private readonly session: Session) {
    // From inside node_modules, Node does not consult the solution's package.json.
    this.require = createRequire(`${session.sources.folder}node_modules/index.js`);
    for (const name of ["jest", "jest-cli", "@jest/core"])
      this.require = createRequire(this.path(name));
  }

  path(name: string): string {
    const found = attempt(() => this.require.resolve(name), "");
    if (!found)
      throw new Missing(
        `the tests need ${packageOf(name)}`,
        this.session.request.tests.installJest,
      );
    return found;
  }

  load<Exports>(name: string): Exports {
    return this.require(this.path(name));
  }
}

/** jest transforms each file as it was written. In a sealed run the solution's are stand-ins. */
export function layOut(session: Session): void {
  const { sources, survey } = session;
  const write = (name: string, text: string): void => {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, text);
  };
  for (const source of sources.all) {
    const standsIn = session.isSealed && source.role === "solution";
    const isReached = [...survey.reached].some((file) => file.source === source);
    rmSync(source.script, { force: true });
    write(
      source.name,
      standsIn
        ? `module.exports = ${STAND_IN}(__filename);`
        : isReached
          ? session.rewrite(source, source.text)
          : source.text,
    );
  }
  // Of the solution's package.json, only the way to its main file is kept.
  const manifests = sources.files.filter(({ name }) => basename(name) === "package.json");
  for (const { name } of manifests.filter(({ role }) => role === "solution")) {
    const main =
      name === "package.json" && survey.resolver.find("./", { ...sources.main, script: name });
    write(name, JSON.stringify(main ? { main: main.name } : {}));
  }
  if (!manifests.some(({ name }) => name === "package.json")) write("package.json", "{}");
}

/** An error of jest's or Babel's about the trusted files, as the judge should hear of it. */
export function explain(error: unknown, folder: string): Error {
  if (error instanceof Missing || error instanceof Unfit) return error;
  const message = summary(error)
    .replaceAll(folder, "")
    .replace(/\x1b\[\d+m/g, "");
  const named =
    /Cannot find (?:module|package) '([@\w][^']*)'|(?:Module|Preset|Test environment) ([@\w]\S*) .*?(?:not found|cannot be found)/.exec(
      message,
    );
  const name = named && packageOf(named[1] ?? named[2]);
  return name
    ? Missing.package(name)
    : new Unfit(
        `jest cannot run these tests: ${message
          .split(/\n\s*at /)[0]
          .trim()
          .slice(0, 600)}`,
      );
}

export async function readSettings(session: Session, packages: Packages): Promise<Settings> {
  const { files, folder } = session.sources;
  // Node parses the nearest package.json before it loads a file of settings.
  for (const { name, role } of files) {
    if (role === "solution" && basename(name) === "package.json")
      writeFileSync(name, JSON.stringify(readManifest(dirname(name))));
  }
  const holdsSettings = (name: string): boolean =>
    /^jest\.config\.\w+$/.test(basename(name)) ||
    (basename(name) === "package.json" && "jest" in readManifest(dirname(name)));
  const [file] = files
    .filter(({ name, role }) => role !== "solution" && holdsSettings(name))
    .sort((left, right) => left.name.length - right.name.length);
  if (!file) return { rootDir: resolve(folder) };
  const source = session.sources.at(folder + file.name);
  if (source?.map) {
    const { default: given } = loadTypeScript(source.text, folder + source.name, packages);
    const settings = (await (typeof given === "function" ? given() : given)) as Partial<Settings>;
    return { ...settings, rootDir: resolve(dirname(file.name), settings.rootDir ?? ".") };
  }
  type Reader = {
    readInitialOptions(path: string, options: object): Promise<{ config: Settings }>;
  };
  const read = packages.load<Reader>("jest-config").readInitialOptions;
  return (await read(folder + file.name, { skipMultipleConfigError: true })).config;
}

function babelOptions(packages: Packages, withTypes: boolean): object {
  return {
    plugins: [packages.path("@babel/plugin-transform-modules-commonjs")],
    presets: withTypes
      ? [[packages.path("@babel/preset-typescript"), { allowDeclareFields: true }]]
      : [],
  };
}

/** jest would need ts-node for settings in TypeScript. */
function loadTypeScript(text: string, filename: string, packages: Packages): { default?: unknown } {
  const babel = packages.load<{ transformSync(text: string, options: object): { code: string } }>(
    "@babel/core",
  );
  const { code } = babel.transformSync(text, {
    ...babelOptions(packages, true),
    filename,
    configFile: false,
    babelrc: false,
  });
  const module = { exports: {} as { default?: unknown } };
  new Function("exports", "require", "module", "__dirname", code)(
    module.exports,
    createRequire(filename),
    module,
    dirname(filename),
  );
  return { default: module.exports.default ?? module.exports };
}

export function setUpFile(
  { survey, sources }: Session,
  settings: Settings,
  name: string,
): Source | undefined {
  const path = name.replace("<rootDir>", ".");
  const source = survey.resolver.find(resolve(settings.rootDir, path), sources.main);
  // A bare name is a package's: the environment "node" is not the solution's node.js.
  return source?.role === "solution" && !/^[./]/.test(path) ? undefined : source;
}

/** The paths that the settings have jest run beside the tests. Each must be a trusted file. */
export function reachSetUp(session: Session, settings: Settings): void {
  const keys =
    "setupFiles setupFilesAfterEnv globalSetup globalTeardown snapshotSerializers resolver testEnvironment preset".split(
      " ",
    );
  const named = [...keys.map((key) => settings[key]), Object.values(settings.transform ?? {})].flat(
    3,
  );
  for (const name of named.filter((name) => typeof name === "string")) {
    const source = setUpFile(session, settings, name);
    if (source?.role === "solution")
      throw new Unfit(`jest's settings name ${source.name}, which is not among the trusted files`);
    if (source) session.survey.reach(source);
  }
}

export function aliasesOf({ rootDir, moduleNameMapper }: Settings): Alias[] {
  return Object.entries(moduleNameMapper ?? {}).map(([pattern, path]) => [
    pattern,
    [path].flat()[0].replace("<rootDir>", relative(".", rootDir) || "."),
  ]);
}

/** What jest is started with. */
export function complete(session: Session, settings: Settings, packages: Packages): Settings {
  const { sources, survey, request } = session;
  const hasTypes = sources.all.some((source) => source.map !== "");
  const hasBabel = sources.files.some(
    ({ name, role }) => role !== "solution" && /^(babel\.config\.|\.babelrc)/.test(name),
  );
  const usual = (): [string, object] => [
    packages.path("babel-jest"),
    hasBabel && !isReplaced ? {} : babelOptions(packages, hasTypes),
  ];
  const own = Object.entries(settings.transform ?? {}).filter(
    ([, name]) => !REPLACED.test(String([name].flat()[0])),
  );
  const isReplaced =
    REPLACED.test(settings.preset ?? "") ||
    own.length < Object.keys(settings.transform ?? {}).length;
  const transform = {
    ...Object.fromEntries(
      own.map(([pattern, name]) => [pattern, name === "babel-jest" ? usual() : name]),
    ),
    "\\.[cm]?[jt]sx?$": usual(),
  };
  const escape = (path: string): string => path.replace(/[^\w/]/g, "\\$&");
  const all: Settings = {
    testTimeout: TEST_MILLISECONDS,
    moduleFileExtensions: ["js", "mjs", "cjs", "ts", "mts", "cts", "json", "node"],
    ...(settings.testMatch || settings.testRegex
      ? {}
      : { testRegex: survey.testFiles.map(({ source }) => `${escape(source.name)}$`) }),
    ...settings,
    transform,
    // TypeScript's imports name the file that it would be compiled to.
    moduleNameMapper: {
      ...settings.moduleNameMapper,
      ...(hasTypes ? { "^(\\.\\.?/.*)\\.js$": ["$1.js", "$1"] } : {}),
    },
    modulePaths: [...((settings.modulePaths as string[]) ?? []), ...request.tests.packageFolders],
    testRunner: `${__dirname}/plug_in.js`,
  };
  for (const key of DROPPED) delete all[key];
  if (REPLACED.test(all.preset ?? "")) delete all.preset;
  return { ...all, reporters: [], verbose: true };
}
