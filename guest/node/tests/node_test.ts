// Runs tests with Node's own runner, in this process.
//
// Results come from the runner, through a reporter. That hears of them late, so the functions that
// declare tests are wrapped, to plan each case and to mark its start.

import { AsyncLocalStorage, AsyncResource } from "async_hooks";
import { createRequire } from "module";
import { setImmediate } from "../host";
import { Source } from "../request";
import { Failure, summary } from "../sources";
import { watchEnding } from "./ending";
import { NEVER_SETTLES } from "./promises";
import { Session } from "./session";
import { Missing } from "./survey";

interface Event {
  type: string;
  data: {
    name: string;
    nesting: number;
    skip?: unknown;
    todo?: unknown;
    details?: { type?: string; error?: Error & { failureType?: string } };
  };
}

type Declare = (name: string, options: object, body?: Function) => unknown;
type Exports = Declare & { describe: Declare };

const STATUSES: Record<string, string | undefined> = {
  testTimeoutFailure: "time_limit",
  cancelledByParent: "incomplete",
};

const HOOKS = ["before", "after", "beforeEach", "afterEach"];

const pause = (): Promise<void> => new Promise((resume) => setImmediate(resume));

class NodeTests {
  hasFailed = false;
  private latest: Failure | undefined;
  private readonly groups = new AsyncLocalStorage<string[]>();
  private readonly tests = new WeakSet<string[]>(); // The paths that end in a test, not a group.
  private readonly scopes = new WeakMap<string[], AsyncResource>();
  private readonly leftOut = new Set<string>();
  private readonly reported: string[] = []; // The titles of the test that is reported, and its groups.

  constructor(private readonly session: Session) {}

  /** What the tests get for "node:test". */
  wrap(real: Exports): Exports {
    const withVariants = (declare: Declare, isGroup: boolean): Declare => {
      const variant =
        (extra: object) =>
        (...given: unknown[]) =>
          this.inGroup(() => this.declare(declare, isGroup, given, extra));
      const variants = ["skip", "todo", "only"].map((name) => [name, variant({ [name]: true })]);
      return Object.assign(variant({}), Object.fromEntries(variants));
    };
    const test = withVariants(real, false);
    const describe = withVariants(real.describe, true);
    const hooks = HOOKS.map((name) => [
      name,
      (...given: unknown[]) => this.inGroup(() => Reflect.get(real, name)(...given)),
    ]);
    return Object.assign(
      test,
      { ...real, ...test, ...Object.fromEntries(hooks) },
      { test, it: test, describe, suite: describe },
    );
  }

  hear({ type, data }: Event): void {
    const { report } = this.session;
    if (type === "test:start") this.reported.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") return;
    const name = this.nameOf([...this.reported.slice(0, data.nesting), data.name]);
    const error = data.details?.error;
    const excuse = data.skip ?? data.todo;
    if (this.leftOut.has(name)) return;
    this.hasFailed ||= type === "test:fail";
    if (excuse !== undefined && excuse !== false) {
      report.skip(name, typeof excuse === "string" ? excuse : "skipped");
    } else if (data.details?.type !== "suite") {
      report.finish(name, type === "test:fail" ? this.describe(error) : null);
    } else if (type === "test:fail" && error?.failureType !== "subtestsFailed") {
      report.finish(name, this.describe(error));
    }
  }

  /** The runner loses track of a file's group while the file's modules are linked. */
  private inGroup(declare: () => unknown): unknown {
    const path = this.groups.getStore()!;
    const scope = this.scopes.get(path);
    return scope ? scope.runInAsyncScope(() => this.groups.run(path, declare)) : declare();
  }

  /** Where there are several files, the first title is that of the file's group. */
  private nameOf(path: string[]): string {
    const { report } = this.session;
    return report.nameOf(path[0], report.namesFiles ? path.slice(1) : path);
  }

  private describe(error: (Error & { failureType?: string }) | undefined): Failure {
    const status = STATUSES[error?.failureType ?? ""];
    if (status) return { status, message: summary(error) };
    if (error?.failureType === "subtestsFailed" && this.latest) return this.latest;
    return (this.latest = this.session.report.describe(
      error && "cause" in error ? error.cause : error,
    ));
  }

  private declare(real: Declare, isGroup: boolean, given: unknown[], extra: object): unknown {
    const { report } = this.session;
    const { scopes } = this;
    const body = given.find((value) => typeof value === "function");
    const options = {
      ...given.find((value): value is object => typeof value === "object"),
      ...extra,
    };
    const title = (typeof given[0] === "string" && given[0]) || body?.name || "<anonymous>";
    const path = [...(this.groups.getStore() ?? []), title];
    const name = this.nameOf(path);
    const run = (self: unknown, values: unknown[]): unknown =>
      this.groups.run(path, () => body?.apply(self, values));
    if (isGroup)
      return real(title, options, function (this: unknown, ...values: unknown[]) {
        scopes.set(path, new AsyncResource("group"));
        return run(this, values);
      });
    // A test that is declared inside another runs if that one does.
    const isInTest = this.tests.has(this.groups.getStore()!);
    this.tests.add(path);
    if (!isInTest && !report.takes(name, title)) {
      this.leftOut.add(name);
      return real(title, { ...options, skip: true });
    }
    // The pause lets the reporter catch up, in case this test never ends.
    const begin = (): Promise<void> => pause().then(() => void (isInTest || report.start(name)));
    if (body && body.length > 1) {
      return real(
        title,
        options,
        function (this: unknown, context: unknown, done: (error: unknown) => void) {
          void begin()
            .then(() => run(this, [context, done]))
            .catch((error: unknown) => done(error || new Error(`thrown: ${String(error)}`)));
        },
      );
    }
    return real(title, options, function (this: unknown, context: unknown) {
      return begin().then(() => run(this, [context]));
    });
  }
}

export function runNodeTests(session: Session): void {
  const { report, survey, request } = session;
  if (request.tests.installNode) {
    throw new Missing("tests for node:test need Node 18.19 or later", request.tests.installNode);
  }
  survey.check();
  const files = session.chooseFiles();
  const tests = new NodeTests(session);
  Reflect.set(
    globalThis,
    Symbol.for("proctor.plugIn"),
    async function* (events: AsyncIterable<Event>) {
      for await (const event of events) tests.hear(event);
    },
  );
  const wrapped = tests.wrap(createRequire(__filename)("node:test"));
  let loading = 0;
  // The runner sets the exit code for a failed test, which is a case's own failure already.
  const finish = (failure: Failure | null): never =>
    report.endCases(loading > 0 && !failure ? NEVER_SETTLES : tests.hasFailed ? null : failure);
  const seen = watchEnding(session, { finish, hasRunner: true });
  const loader = session.enterWithLoader();
  loader.provided.set("test", wrapped).set("process", seen);

  const load = (source: Source): Promise<void> =>
    new Promise((resolve) => {
      loading++;
      loader.forget();
      const loaded = (): void => resolve(void loading--);
      loader.run(source, {
        isMain: true,
        loaded,
        failed: (error) => report.end(report.describe(error)),
      });
    });
  if (!report.namesFiles) return void load(files[0]);
  // A group for each file keeps its hooks to itself.
  let previous = Promise.resolve();
  for (const source of files) {
    wrapped.describe(source.name, {}, () => (previous = previous.then(() => load(source))));
  }
}
