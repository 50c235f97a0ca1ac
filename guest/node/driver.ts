// Runs a JavaScript program for the judge. Each purpose loads only the modules that it needs.

import { dirname } from "path";
import { intercept, reallyExit } from "./host";
import { Loader } from "./loader";
import { Request, TestsRequest } from "./request";
import { linkLibraries } from "./resolver";
import { Failure, Sources } from "./sources";
import { receive, send } from "./wire";

declare function require(name: "./calls"): typeof import("./calls");
declare function require(name: "./tests/run"): typeof import("./tests/run");
declare function require(name: "./link/solution_side"): typeof import("./link/solution_side");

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

function runAlone(request: Request, sources: Sources): void {
  const failWith = (error: unknown): never => fail(sources.describe(error, "runtime_error"));
  // An exception that the program has no handler for is described in place of Node's own report.
  intercept((event, details, emit) => {
    const isUncaught = event === "uncaughtException" || event === "unhandledRejection";
    return emit() || (isUncaught && failWith(details[0]));
  });
  const isProgram = request.purpose === "io";
  const loader = new Loader(sources, { exposesNames: !isProgram });
  if (isProgram) return loader.run(sources.main, { isMain: true, failed: failWith });
  loader.run(sources.main, {
    failed: failWith,
    loaded(exports) {
      const solution = { exports, lookUp: loader.topLevelOf(sources.main) };
      const serving = require("./calls").serve(solution, sources, request.declarations, fail);
      void serving.then(() => reallyExit(0));
    },
  });
}

function main(): void {
  const request = receive() as Request;
  const sources = new Sources(request.files);
  Error.stackTraceLimit = 50;
  // Node would catch SIGTERM and send it again, and one from outside would seem the program's own.
  process.on("SIGTERM", main).off("SIGTERM", main);
  makeBlocking("stdout");
  makeBlocking("stderr");
  process.env.PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  if (request.purpose === "sealed_tests" || request.purpose === "tests") {
    return require("./tests/run").runTests(request as TestsRequest, sources);
  }
  linkLibraries(request.libraries);
  if (request.purpose === "sealed_solution") require("./link/solution_side").serveTests(sources);
  else runAlone(request, sources);
}

main();
