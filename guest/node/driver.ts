// Runs a compiled TypeScript program for the judge. Each purpose loads only the files it needs.

import { _load } from "module";
import { Failure, Source, Sources } from "./sources";
import { receive, send } from "./wire";

interface Request {
  purpose: "calls" | "io" | "tests";
  sources: Source[];
  declarations: string;
  token: string;
}

declare function require(name: "./calls"): typeof import("./calls");
declare function require(name: "./tests"): typeof import("./tests");

const reallyExit = process.reallyExit.bind(process);

/** Node writes to a full pipe later, and so loses the end of the output at an exit. */
function makeBlocking(name: "stdout" | "stderr"): void {
  const original = Object.getOwnPropertyDescriptor(process, name);
  Object.defineProperty(process, name, {
    ...original,
    get(): unknown {
      const stream: { _handle?: { setBlocking?(blocking: boolean): void } } =
        original?.get?.call(process);
      stream._handle?.setBlocking?.(true);
      Object.defineProperty(process, name, { ...original });
      return stream;
    },
  });
}

function fail(failure: Failure): never {
  send("failed", failure);
  return reallyExit(1);
}

/** Describes an exception that the program has no handler for, in place of Node's own report. */
function reportUncaught(sources: Sources): void {
  const { emit } = process;
  process.emit = function (event: string, ...details: unknown[]): boolean {
    const handled = emit.call(this, event, ...details);
    if (handled || (event !== "uncaughtException" && event !== "unhandledRejection"))
      return handled;
    return fail(sources.describe(details[0], "runtime_error"));
  };
}

function main(): void {
  const request = receive() as Request;
  const sources = new Sources(request.sources);
  Error.stackTraceLimit = 50;
  makeBlocking("stdout");
  makeBlocking("stderr");
  if (request.purpose === "tests") {
    require("./tests").runTests(sources, (failure) => {
      send("end", request.token, failure);
      return reallyExit(failure ? 1 : 0);
    });
    return;
  }
  reportUncaught(sources);
  const solution = _load(sources.pathOf("solution"), null, request.purpose === "io");
  if (request.purpose === "calls") {
    const serving = require("./calls").serve(solution, sources, request.declarations, fail);
    void serving.then(() => reallyExit(0));
  }
}

main();
