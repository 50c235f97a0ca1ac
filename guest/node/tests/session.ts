// What every runner needs for a run of tests, sealed or shared.

import { format } from "util";
import { isObject } from "../host";
import { pipes } from "../link/channel";
import { Realm } from "../link/names";
import { TestsSide } from "../link/tests_side";
import { Loader } from "../loader";
import { Source, TestsRequest } from "../request";
import { CompileError, Sources, callers, summary } from "../sources";
import { Lender, guardExpectations } from "./lending";
import { Obstacle, findObstacles } from "./obstacles";
import { Report } from "./report";
import { Missing, Survey, Unfit } from "./survey";

export class Session {
  readonly isSealed: boolean;
  readonly survey: Survey;
  link: TestsSide | undefined;
  private readonly lender: Lender;

  constructor(
    readonly request: TestsRequest,
    readonly sources: Sources,
    readonly report: Report,
  ) {
    this.isSealed = request.purpose === "sealed_tests";
    this.survey = new Survey(request, sources);
    this.lender = new Lender(() =>
      report.signal(
        "changed_argument",
        "the solution changed an argument from which the expected value is computed",
      ),
    );
    for (const name of request.tests.planted) {
      report.signal("planted_file", `${name} would have hidden a file of the tests`);
    }
  }

  /**
   * The files of tests that this run takes. A sealed run leaves those that the trusted text rules
   * out to a shared one, and ends here if that is all of them. `other` is the runner's own reason.
   */
  chooseFiles(other?: string): Source[] {
    const { report, survey } = this;
    report.namesFiles = survey.testFiles.length > 1;
    const files = survey.testFiles.filter(({ source }) => report.wantsFile(source.name));
    if (survey.runner !== "plain" || report.namesFiles) report.tell("resumable");
    if (!this.isSealed) return files.map((file) => file.source);
    const obstacles = (report.obstacles = findObstacles(survey));
    const closures = new Map(survey.testFiles.map((file) => [file, survey.closureOf(file)]));
    const isSetUp = (source: Source): boolean =>
      ![...closures.values()].some((closure) => closure.has(source));
    const reasons = files.map((file) => {
      const concerns = ({ title, source }: Obstacle): boolean =>
        (title === undefined || survey.runner === "plain") &&
        (closures.get(file)!.has(source) || isSetUp(source));
      return other ?? obstacles.find(concerns)?.reason;
    });
    if (reasons.every(Boolean)) report.leave("unsealable", reasons[0]);
    if (obstacles.length === 0 && !survey.mayImportTheSolution())
      throw new Unfit("the tests never import the solution");
    reasons.forEach((reason, at) => reason && report.defer(files[at].source.name, reason));
    return files.filter((_, at) => !reasons[at]).map((file) => file.source);
  }

  /** The exports of a file of the solution's. A missing function meets no test for an exception. */
  standIn(source: Source): unknown {
    const exports = this.link?.load(source);
    const missing = this.survey
      .calledExportsOf(source)
      .filter((name) => !(name in Object(exports)));
    if (missing.length === 0 || !isObject(exports)) return exports;
    return new Proxy(exports, {
      get: (_, key) => {
        if (missing.includes(key as string) && !(key in exports)) {
          this.report.lacks(
            new CompileError(`${source.name} exports nothing named ${String(key)}`),
          );
        }
        return Reflect.get(exports, key);
      },
    });
  }

  /** For a fault of the tests or the machine, which is never the solution's score. */
  giveUp(error: unknown): never {
    if (error instanceof Missing) return this.report.leave("missing", error.message, error.command);
    return this.report.leave("unfit", error instanceof Unfit ? error.message : summary(error));
  }

  /** The text to run for a trusted file. */
  rewrite(source: Source, code: string): string {
    return this.isSealed && source.role === "tests" ? guardExpectations(code) : code;
  }

  /** Readies a global object for tests, with a new link if they are sealed. */
  enter(
    realm: Realm,
    requireSupport: (source: Source) => unknown,
    changed?: (value: object) => void,
  ): void {
    const { report, lender } = this;
    this.watchConsole(realm);
    if (!this.isSealed) return;
    lender.install(realm);
    const listener = {
      signal: report.signal.bind(report),
      taint: report.taint.bind(report),
      forgive: report.forgive.bind(report),
      thrownBySolution: report.thrownBySolution.bind(report),
      abort: report.end.bind(report),
      overhead: (milliseconds: number) => report.tell("overhead", milliseconds),
      lost: (): never => report.leave("lost"),
      changed(value: object): void {
        lender.changes++;
        changed?.(value);
      },
    };
    this.link = new TestsSide(pipes, realm, listener, this.survey.needs(), requireSupport);
  }

  /** For tests that run in the process's own global object. */
  enterWithLoader(append: (source: Source) => string = () => ""): Loader {
    const loader: Loader = new Loader(this.sources, {
      standIn: this.isSealed ? (source) => this.standIn(source) : undefined,
      linkedFirst: this.survey.needs().support,
      rewrite: (source, code) => this.rewrite(source, code) + append(source),
    });
    try {
      for (const { source } of this.survey.reached) loader.parse(source);
    } catch (error) {
      throw new Unfit(`the tests cannot be read: ${(error as Error).message}`);
    }
    this.enter(
      globalThis,
      (source) => loader.require(source),
      (value) => loader.rebind(value),
    );
    return loader;
  }

  /** Node's `console.assert` only prints. The solution's own calls of it stay that way. */
  private watchConsole({ console }: Realm): void {
    const { report, sources } = this;
    const print = console.assert.bind(console);
    console.assert = function assert(holds: unknown, ...details: unknown[]): void {
      if (holds) return;
      print(holds, format(...details));
      if (
        callers(assert, 10)
          .map((frame) => sources.roleOf(frame))
          .find(Boolean) === "solution"
      )
        return;
      report.taint(
        new Error(`console.assert failed${details.length > 0 ? ": " : ""}${format(...details)}`),
      );
    };
  }
}
