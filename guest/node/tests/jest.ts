// Runs tests with the real jest, in this process. The driver is jest's `testRunner`: for each file
// it readies the global object, and then hands over to jest-circus and listens to its events.

import vm from "vm";
import { intercept, isObject } from "../host";
import { Realm } from "../link/names";
import { Failure, summary } from "../sources";
import {
  Packages,
  STAND_IN,
  Settings,
  aliasesOf,
  complete,
  explain,
  layOut,
  reachSetUp,
  readSettings,
  setUpFile,
} from "./jest_settings";
import { Session } from "./session";
import { Unfit } from "./survey";

// The parts of jest that are used, which are the same in versions 29 and 30.
interface Block {
  name: string;
  type: "describeBlock" | "test";
  parent?: Block;
  children?: Block[];
  mode?: string;
  errors: unknown[];
  invocations: number;
}
interface State {
  rootDescribeBlock: Block;
  unhandledErrors: unknown[];
}
interface Event {
  name: string;
  test: Block;
  runtimeGlobals: Record<string, unknown>;
}
interface Environment {
  global: Realm;
  handleTestEvent?(event: Event, state: State): unknown;
}
interface Runtime {
  requireModuleOrMock(from: string, path: string): unknown;
}
type Arguments = [all: unknown, project: unknown, Environment, Runtime, path: string];

type TestRunner = (...given: Arguments) => Promise<unknown>;

interface Transform {
  createScriptTransformer(
    project: unknown,
  ): Promise<{ transform(path: string, options: object): { code: string } }>;
}
interface Results {
  testResults: { testExecError?: { message: string } }[];
}

/** As jest asks for a file, so that it finds this transform in its cache. */
const AS_SCRIPT = {
  supportsDynamicImport: false,
  supportsExportNamespaceFrom: false,
  supportsStaticESM: false,
  supportsTopLevelAwait: false,
};

const testsIn = (block: Block): Block[] =>
  block.type === "test" ? [block] : (block.children ?? []).flatMap(testsIn);

/** One file of tests. */
class FileRun {
  private readonly leftOut = new Set<Block>();
  private done: Block | undefined;

  constructor(
    private readonly session: Session,
    private readonly realm: Realm,
    private readonly file: string,
  ) {}

  hear(event: Event, state: State): void {
    const { report, request } = this.session;
    // jest's own handlers add errors after this one has heard that a test is done.
    if (this.done) this.finish(this.done);
    this.done = event.name === "test_done" ? event.test : undefined;
    if (event.name === "setup" && request.tests.runsSwitchedOff) {
      const { it, describe } = event.runtimeGlobals;
      for (const globals of [event.runtimeGlobals, this.realm])
        Object.assign(globals, { xit: it, xtest: it, xdescribe: describe });
    } else if (event.name === "run_start") {
      this.plan(testsIn(state.rootDescribeBlock));
    } else if (event.name === "test_start" && !this.leftOut.has(event.test)) {
      report.start(this.nameOf(event.test));
    } else if (/^test_(skip|todo)$/.test(event.name) && !this.leftOut.has(event.test)) {
      report.skip(this.nameOf(event.test), "skipped");
    } else if (event.name === "run_finish" && state.unhandledErrors.length > 0) {
      report.finish(this.file, this.describe(state.unhandledErrors[0]));
    }
  }

  describe(reported: unknown): Failure {
    // jest pairs what was thrown with an error that says where the test was declared.
    const [thrown, place] = Array.isArray(reported) ? reported : [reported];
    const { report, sources } = this.session;
    if (typeof thrown === "string" && thrown.startsWith("Exceeded timeout"))
      return sources.describe(place, "time_limit", thrown);
    const failure = report.describe(thrown === undefined ? place : thrown);
    const cannotLoad =
      isObject(thrown) &&
      /^(MODULE_NOT_FOUND|BABEL_PARSE_ERROR)$/.test(String(Reflect.get(thrown, "code")));
    return cannotLoad ? { ...failure, status: "compile_error" } : failure;
  }

  private plan(tests: Block[]): void {
    const { report } = this.session;
    for (const test of tests.filter((test) => !report.takes(this.nameOf(test), test.name))) {
      this.leftOut.add(test);
      test.mode = "skip";
    }
  }

  private finish(test: Block): void {
    const retries = Number(Reflect.get(this.realm, Symbol.for("RETRY_TIMES")) ?? 0);
    const failed = test.errors.length > 0;
    if (failed && test.invocations <= retries) return;
    this.session.report.finish(this.nameOf(test), failed ? this.describe(test.errors[0]) : null);
  }

  private nameOf(test: Block): string {
    const titles: string[] = [];
    for (let block = test; block.parent; block = block.parent) titles.unshift(block.name);
    return this.session.report.nameOf(this.file, titles);
  }
}

function makeTestRunner(session: Session, packages: Packages): TestRunner {
  const { report, sources, survey } = session;
  const circus = packages.load<TestRunner & { default?: TestRunner }>("jest-circus/runner");
  const runCircus = circus.default ?? circus;
  let isReady = false;
  return async (...given) => {
    const [, project, environment, runtime, path] = given;
    // Before any of the solution runs, so that it cannot pass a fault of its own off as the tests'.
    if (!isReady) {
      try {
        const transformer = await packages
          .load<Transform>("@jest/transform")
          .createScriptTransformer(project);
        for (const { source } of survey.reached)
          vm.compileFunction(transformer.transform(sources.folder + source.name, AS_SCRIPT).code);
      } catch (error) {
        session.giveUp(explain(error, sources.folder));
      }
      report.tell("ready");
      isReady = true;
    }
    const realm = environment.global;
    const file = path.slice(sources.folder.length);
    const run = new FileRun(session, realm, file);
    const handle = environment.handleTestEvent?.bind(environment);
    environment.handleTestEvent = (event, state) => (
      run.hear(event, state),
      handle?.(event, state)
    );
    session.enter(realm, ({ name }) => runtime.requireModuleOrMock(path, sources.folder + name));
    const { link } = session;
    Object.defineProperty(realm, STAND_IN, {
      value: (standIn: string) => session.standIn(sources.at(standIn)!),
    });
    try {
      return await runCircus(...given);
    } catch (error) {
      report.finish(file, run.describe(error));
      throw error;
    } finally {
      link?.close();
    }
  };
}

function obstacleIn(settings: Settings, session: Session): string | undefined {
  if (/jsdom|happy-dom/.test(String(settings.testEnvironment)))
    return "jest's settings ask for a document";
  // These run before the driver has the global object.
  const early = ((settings.setupFiles ?? []) as string[]).flatMap(
    (name) => setUpFile(session, settings, name) ?? [],
  );
  const reaching = early.find((source) => session.survey.touchesTheSolution(source));
  if (reaching) return `${reaching.name} sets up the solution or its globals`;
  const mocks = session.sources.files.some(({ name }) => name.startsWith("__mocks__/"));
  return settings.automock || mocks ? "jest's settings replace modules" : undefined;
}

export async function runJest(session: Session): Promise<void> {
  const { report, sources, survey } = session;
  const packages = new Packages(session);
  // Without these, jest transforms modules to scripts, so that a stand-in can take a module's place.
  Reflect.deleteProperty(vm, "SyntheticModule");
  process.env.NODE_ENV = "test";
  let settings: Settings;
  try {
    settings = await readSettings(session, packages);
  } catch (error) {
    throw explain(error, sources.folder);
  }
  survey.resolver.aliases = aliasesOf(settings);
  reachSetUp(session, settings);
  const searches = Boolean(settings.modulePaths ?? settings.moduleDirectories ?? settings.resolver);
  const isMocked = (name: string): boolean =>
    [...survey.reached].some(
      ({ source }) => /virtual: *true/.test(source.text) && source.text.includes(name),
    );
  survey.check(
    (name) =>
      searches ||
      isMocked(name) ||
      survey.resolver.aliases.some(([pattern]) => new RegExp(pattern).test(name)),
  );
  const chosen = session.chooseFiles(obstacleIn(settings, session));
  layOut(session);

  const testRunner = makeTestRunner(session, packages);
  let files = 0;
  Reflect.set(
    globalThis,
    Symbol.for("proctor.plugIn"),
    (...given: Arguments) => (files++, testRunner(...given)),
  );
  intercept((event, [error], pass) => {
    const isUncaught = event === "uncaughtException" || event === "unhandledRejection";
    return pass() || (isUncaught && report.end(report.describe(error)));
  });
  const options = {
    _: chosen.map(({ name }) => sources.folder + name),
    config: JSON.stringify(complete(session, settings, packages)),
    ...{ runTestsByPath: true, runInBand: true, ci: true, watchman: false, passWithNoTests: true },
  };
  const jest = packages.load<{
    runCLI(options: object, roots: string[]): Promise<{ results: Results }>;
  }>("@jest/core");
  let results: Results;
  try {
    ({ results } = await jest.runCLI(options, [settings.rootDir]));
  } catch (error) {
    if (files === 0) throw explain(error, sources.folder);
    return report.end({ status: "runtime_error", message: summary(error) });
  }
  const fault = results.testResults.find((result) => result.testExecError)?.testExecError?.message;
  if (files === 0)
    throw fault
      ? explain(new Error(fault), sources.folder)
      : new Unfit("jest's settings match none of the files of tests");
  report.endCases(fault === undefined ? null : { status: "runtime_error", message: fault });
}
