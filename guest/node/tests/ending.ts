// Decides how a program of tests ends: by its own exit, by an exception, or with an empty event loop.

import { intercept, setImmediate } from "../host";
import { Failure, callers } from "../sources";
import { Session } from "./session";

export interface Ending {
  /** `isExit` says that the tests called `process.exit`. */
  finish(failure: Failure | null, isExit?: boolean): never;
  /** The event loop is empty. Gives whether it has more to do now. */
  drained?(): boolean;
  /** A runner hears of uncaught exceptions itself. */
  hasRunner?: boolean;
}

/** Gives the `process` that programs see from now on. */
export function watchEnding(
  session: Session,
  { finish, drained: proceed, hasRunner }: Ending,
): object {
  const { report, sources } = session;
  const real = process;
  const emit = real.emit as (event: string, code: number) => boolean;
  let testsCode: unknown;
  let drained = false;
  let exiting = false;

  const exitFailure = (code: unknown, place?: Error): Failure | null =>
    Number(code ?? 0) === 0
      ? null
      : sources.describe(place, "wrong_answer", `the tests ended with exit code ${String(code)}`);

  function testsExit(code?: unknown): never {
    const place = new Error();
    const failure = exitFailure(code ?? (testsCode || real.exitCode), place);
    if (failure || exiting) return finish(failure, true);
    exiting = true;
    testsCode = real.exitCode = 0;
    emit.call(real, "exit", 0);
    return finish(exitFailure(testsCode), true);
  }

  function solutionExit(code?: unknown): never {
    const message = `the solution ended the process, with exit code ${String(code ?? 0)}`;
    if (!Number(code ?? 0)) report.signal("exited", message);
    return report.end(sources.describe(new Error(), "incomplete", message));
  }

  function throwFailure(error: unknown): never {
    return finish(report.describe(error));
  }

  /** Whether the code that touches `process` is the test file's, or a helper that it called. */
  function touchedByTests(trap: Function): boolean {
    const roles = session.isSealed ? [] : callers(trap, 20).map((frame) => sources.roleOf(frame));
    return (
      session.isSealed || roles.find((role) => role === "solution" || role === "tests") === "tests"
    );
  }

  // Whose exit it is gets decided when the function is read, not when it is called: the solution
  // can hand `process.exit` to the tests or to a timer, and leave no frame of its own.
  const replaced = { tests: new Map<unknown, unknown>(), others: new Map<unknown, unknown>() };
  const isExit = (key: unknown): boolean => key === "exit" || key === "reallyExit";

  function get(_: object, key: string | symbol, receiver: unknown): unknown {
    if (key === "emit") return replaced.others.get(key) ?? emit;
    if (!isExit(key)) return Reflect.get(real, key);
    if (replaced.tests.has(key)) return replaced.tests.get(key);
    if ((session.isSealed || isProcess(receiver)) && touchedByTests(get)) return testsExit;
    return replaced.others.get(key) ?? solutionExit;
  }

  function set(_: object, key: string | symbol, value: unknown): boolean {
    if (key === "exitCode" && (value || touchedByTests(set))) testsCode = value;
    if (!isExit(key) && key !== "emit") return Reflect.set(real, key, value);
    if (value === testsExit) replaced.tests.delete(key);
    else replaced[touchedByTests(set) ? "tests" : "others"].set(key, value);
    return true;
  }

  const seen = new Proxy(real, { get, set });
  const isProcess = (receiver: unknown): boolean => receiver === seen;
  Object.defineProperty(globalThis, "process", {
    value: seen,
    writable: false,
    configurable: false,
  });

  intercept((event, [detail], pass) => {
    const isUncaught = event === "uncaughtExceptionMonitor" || event === "unhandledRejection";
    if (isUncaught && !hasRunner) throwFailure(detail);
    if (event === "beforeExit") {
      if (session.link?.wait() || proceed?.()) return Boolean(setImmediate(() => {}));
      drained = true;
    }
    if (event !== "exit" || !drained) return pass();
    exiting = true;
    try {
      pass();
    } catch (error) {
      throwFailure(error);
    }
    return finish(exitFailure(testsCode || real.exitCode));
  });
  return seen;
}
