// Runs files of tests that need no runner. Each is one case, and passes by running to its end.

import { types } from "util";
import { isAssertion } from "../link/guard";
import { Source } from "../request";
import { CallSite, Failure, callers } from "../sources";
import { watchEnding } from "./ending";
import { NEVER_SETTLES, watchPromises } from "./promises";
import { Session } from "./session";

export function runPlain(session: Session): void {
  const { report, survey, sources } = session;
  survey.check();
  const waiting = session.chooseFiles();
  const uncalled = (source: Source): string[] =>
    survey.testFiles.find((file) => file.source === source)?.uncalledTests() ?? [];
  const seen = watchEnding(session, { finish, drained });
  watchPrintedFailures(session);
  const loader = session.enterWithLoader((source) =>
    uncalled(source)
      .map((name) => `\n;${name}();`)
      .join(""),
  );
  loader.provided.set("process", seen);
  const hasSeveral = report.namesFiles;
  let current: Source;
  let unsettled: () => Failure | null;

  function startNext(): void {
    current = waiting.shift()!;
    if (hasSeveral) report.start(current.name);
    let promises: ReturnType<typeof watchPromises> | undefined;
    let isLoaded = false;
    unsettled = () => (isLoaded ? (promises?.unsettled() ?? null) : NEVER_SETTLES);
    loader.run(current, {
      isMain: true,
      starting: () => (promises = watchPromises(sources)).stop,
      loaded: () => (isLoaded = true),
      failed: (error) => finish(report.describe(error), true),
    });
  }

  function finish(reported: Failure | null, isExit?: boolean): never {
    const failure = reported ?? (isExit ? null : unsettled());
    if (failure || !hasSeveral) return report.end(failure);
    report.finish(current.name, null);
    if (waiting.length === 0) return report.end(null);
    return report.leave("again");
  }

  function drained(): boolean {
    if (waiting.length === 0 || process.exitCode) return false;
    report.finish(current.name, unsettled());
    loader.forget();
    startNext();
    return true;
  }

  if (hasSeveral)
    report.tell(
      "plan",
      waiting.map((source) => source.name),
    );
  startNext();
}

/** Tests that end in `main().catch(console.error)` print their failure, and then exit with 0. */
function watchPrintedFailures({ report, sources }: Session): void {
  for (const name of ["error", "log"] as const) {
    const print = console[name].bind(console);
    console[name] = function watched(...values: unknown[]): void {
      print(...values);
      const error = values.find(types.isNativeError);
      if (!error) return;
      const frames = callers(watched, 10);
      const role = frames.map((frame) => sources.roleOf(frame)).find(Boolean);
      const handlesRejection = name === "error" && frames.every(isTaskQueue);
      if (handlesRejection || (role === "tests" && isAssertion(error)))
        report.end(report.describe(error));
    };
  }
}

const isTaskQueue = (frame: CallSite): boolean =>
  frame.getFileName()?.startsWith("node:internal/process/") ?? true;
