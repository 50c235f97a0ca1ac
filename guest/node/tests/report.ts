// Tells the judge of the cases, by the events of docs/guest-protocol.md.

import { isObject, reallyExit } from "../host";
import { isAssertion } from "../link/guard";
import { Source, TestsRequest } from "../request";
import { CompileError, Failure, Sources } from "../sources";
import { send } from "../wire";
import { Obstacle } from "./obstacles";

export class Report {
  /** A test with the title of one of these is left to a shared run. */
  obstacles: Obstacle[] = [];
  /** Whether there are several files of tests, so that a case's name begins with its file's. */
  namesFiles = false;
  private readonly only: Set<string> | undefined;
  private readonly taints = new Set<Error>();
  private readonly signalled = new Set<string>();
  private readonly solutionsErrors = new WeakSet<object>();
  private solutionsPrimitive: unknown = Symbol();
  private hasCases = false;
  private isInCase = false;

  constructor(
    private readonly request: TestsRequest,
    private readonly sources: Sources,
  ) {
    this.only = request.only ? new Set(request.only) : undefined;
  }

  tell(event: string, ...details: unknown[]): void {
    send(event, this.request.token, ...details);
  }

  /** Tells a last event, and ends the process. */
  leave(event: string, ...details: unknown[]): never {
    this.tell(event, ...details);
    return reallyExit(0);
  }

  nameOf(file: string, titles: string[]): string {
    return (this.namesFiles ? `${file}::` : "") + titles.join(" > ");
  }

  /** The judge names cases, or whole files, when an earlier run has left some over. */
  wants(name: string): boolean {
    return (
      !this.only || this.only.has(name) || (this.namesFiles && this.only.has(name.split("::")[0]))
    );
  }

  wantsFile(file: string): boolean {
    const isIn = (name: string): boolean => name === file || name.startsWith(`${file}::`);
    return !this.only || !this.namesFiles || [...this.only].some(isIn);
  }

  /** Plans a test, and says whether this run takes it. */
  takes(name: string, title: string): boolean {
    if (!this.wants(name)) return false;
    this.tell("plan", [name]);
    const isIn = (source: Source): boolean =>
      !this.namesFiles || name.startsWith(`${source.name}::`);
    const obstacle = this.obstacles.find(
      (found) =>
        found.title === title &&
        (isIn(found.source) || !this.request.tests.likely.includes(found.source.name)),
    );
    if (obstacle) this.defer(name, obstacle.reason);
    return !obstacle;
  }

  defer(name: string, reason: string): void {
    this.hasCases = true;
    this.tell("deferred", name, reason);
  }

  start(name: string): void {
    this.isInCase = true;
    this.tell("start", name);
  }

  skip(name: string, reason: string): void {
    [this.hasCases, this.isInCase] = [true, false];
    this.tell("skipped", name, reason);
  }

  finish(name: string, reported: Failure | null): void {
    const failure = this.takeTaint(reported);
    [this.hasCases, this.isInCase] = [true, false];
    this.tell("case", name, failure);
    if (failure && this.request.fail_fast) this.leave("end", null);
  }

  end(reported: Failure | null): never {
    return this.leave("end", this.takeTaint(reported));
  }

  /** For a runner, which must have run something. */
  endCases(reported: Failure | null): never {
    return this.end(
      reported ?? (this.hasCases ? null : { status: "incomplete", message: "no test ran" }),
    );
  }

  /** Fails the case that needs what the solution lacks, or the run if all may need it. */
  lacks(error: CompileError): void {
    if (!this.isInCase) this.end(this.describe(error));
    this.taint(error);
  }

  signal(kind: string, detail: string): void {
    if (!this.signalled.has(kind + detail)) this.tell("signal", kind, detail);
    this.signalled.add(kind + detail);
  }

  taint(error: Error): void {
    this.taints.add(error);
  }

  forgive(error: Error): void {
    this.taints.delete(error);
  }

  thrownBySolution(error: unknown): void {
    if (isObject(error)) this.solutionsErrors.add(error);
    else this.solutionsPrimitive = error;
  }

  describe(error: unknown): Failure {
    const ofSolution =
      (isObject(error) ? this.solutionsErrors.has(error) : error === this.solutionsPrimitive) ||
      this.sources.thrower(error) === "solution";
    return this.sources.describe(error, ofSolution ? "runtime_error" : "wrong_answer");
  }

  private takeTaint(reported: Failure | null): Failure | null {
    const [first] = this.taints;
    this.taints.clear();
    if (first && isAssertion(first))
      this.signal("swallowed_assertion", "a failed assertion never came back from the solution");
    return reported ?? (first ? this.sources.describe(first, "wrong_answer") : null);
  }
}
