// Tells the judge of the cases, by the events of docs/guest-protocol.md.

import { isObject, reallyExit } from "../host";
import { isAssertion } from "../link/guard";
import { TestsRequest } from "../request";
import { Failure, Sources } from "../sources";
import { send } from "../wire";
import { Obstacle } from "./obstacles";

export class Report {
  /** Those that concern single tests, which a shared run then takes. */
  obstacles: Obstacle[] = [];
  private readonly only: Set<string> | undefined;
  private readonly taints = new Set<Error>();
  private readonly signalled = new Set<string>();
  private readonly solutionsErrors = new WeakSet<object>();
  private solutionsPrimitive: unknown = Symbol();
  private readonly counts = { judged: 0, skipped: 0, deferred: 0 };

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

  plan(names: string[]): void {
    this.tell(
      "plan",
      names.filter((name) => this.wants(name)),
    );
  }

  /** Leaves a case to a shared run if it must be, and says whether it did. */
  defers(name: string, title: string): boolean {
    const obstacle = this.obstacles.find((found) => found.title === title);
    if (!obstacle) return false;
    this.counts.deferred++;
    this.tell("deferred", name, obstacle.reason);
    return true;
  }

  start(name: string): void {
    if (this.wants(name)) this.tell("start", name);
  }

  skip(name: string, reason: string): void {
    if (!this.wants(name)) return;
    this.counts.skipped++;
    this.tell("skipped", name, reason);
  }

  finish(name: string, reported: Failure | null): void {
    const failure = this.takeTaint(reported);
    if (this.wants(name)) this.finishAnyway(name, failure);
  }

  /** For a file or a group that failed outside its cases, which no choice of cases may hide. */
  finishAnyway(name: string, failure: Failure | null): void {
    this.counts.judged++;
    this.tell("case", name, failure);
    if (failure && this.request.fail_fast) this.leave("end", null);
  }

  end(reported: Failure | null): never {
    return this.leave("end", this.takeTaint(reported));
  }

  /** For a runner, which must have run something. */
  endCases(reported: Failure | null): never {
    const { judged, skipped, deferred } = this.counts;
    if (reported || judged + deferred > 0 || (this.only && skipped > 0)) return this.end(reported);
    return this.end({
      status: "incomplete",
      message: skipped > 0 ? "every test was skipped" : "no test ran",
    });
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

  private wants(name: string): boolean {
    return this.only?.has(name) ?? true;
  }

  private takeTaint(reported: Failure | null): Failure | null {
    const [first] = this.taints;
    this.taints.clear();
    if (first && isAssertion(first))
      this.signal("swallowed_assertion", "a failed assertion never came back from the solution");
    return reported ?? (first ? this.sources.describe(first, "wrong_answer") : null);
  }
}
