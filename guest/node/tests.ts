// Runs a test file beside the solution, until the event loop has nothing left to do.

import { _load, prototype as modulePrototype } from "module";
import { watchPromises } from "./promises";
import { Failure, Sources, callers } from "./sources";

/** Reports how the run ended, and ends the process. */
type Finish = (failure: Failure | null) => never;

export function runTests(sources: Sources, finish: Finish): void {
  const real = process;
  const { emit } = real;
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
    if (failure || exiting) return finish(failure);
    exiting = true;
    testsCode = real.exitCode = 0;
    emit.call(real, "exit", 0);
    return finish(exitFailure(testsCode));
  }

  function solutionExit(code?: unknown): never {
    const message = `the solution ended the process, with exit code ${String(code ?? 0)}`;
    return finish(sources.describe(new Error(), "incomplete", message));
  }

  function throwFailure(error: unknown): never {
    const status = sources.thrower(error) === "solution" ? "runtime_error" : "wrong_answer";
    return finish(sources.describe(error, status));
  }

  /** Whether the code that touches `process` is the test file's, or a helper that it called. */
  function touchedByTests(trap: Function): boolean {
    const roles = callers(trap, 20).map((frame) => sources.roleOf(frame));
    return roles.find((role) => role === "solution" || role === "tests") === "tests";
  }

  // Whose exit it is gets decided when the function is read, not when it is called: the solution
  // can hand `process.exit` to the tests or to a timer, and leave no frame of its own.
  const replaced = { tests: new Map<unknown, unknown>(), others: new Map<unknown, unknown>() };
  const isExit = (key: unknown): boolean => key === "exit" || key === "reallyExit";

  function get(_: Process, key: string | symbol, receiver: unknown): unknown {
    if (key === "emit") return replaced.others.get(key) ?? emit;
    if (!isExit(key)) return Reflect.get(real, key);
    if (replaced.tests.has(key)) return replaced.tests.get(key);
    if (isProcess(receiver) && touchedByTests(get)) return testsExit;
    return replaced.others.get(key) ?? solutionExit;
  }

  function set(_: Process, key: string | symbol, value: unknown): boolean {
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
  const { require: load } = modulePrototype;
  modulePrototype.require = function (name: string): unknown {
    return name === "process" || name === "node:process" ? seen : load.call(this, name);
  };

  // Node announces everything through this, so no listener that is added or removed can hide it.
  real.emit = function (event: string, ...details: unknown[]): boolean {
    if (event === "uncaughtExceptionMonitor" || event === "unhandledRejection")
      throwFailure(details[0]);
    if (event === "beforeExit") drained = true;
    if (event !== "exit" || !drained) return emit.call(this, event, ...details);
    exiting = true;
    try {
      emit.call(this, event, ...details);
    } catch (error) {
      throwFailure(error);
    }
    return finish(exitFailure(testsCode || real.exitCode) ?? promises.unsettled());
  };

  const promises = watchPromises(sources);
  try {
    _load(sources.pathOf("tests"), null, true);
  } catch (error) {
    throwFailure(error);
  }
  promises.stop();
}
