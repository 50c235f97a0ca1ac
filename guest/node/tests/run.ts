// Runs a test program, with the runner that its text asks for.

import { TestsRequest } from "../request";
import { linkLibraries } from "../resolver";
import { Sources } from "../sources";
import { runJest } from "./jest";
import { runNodeTests } from "./node_test";
import { runPlain } from "./plain";
import { Report } from "./report";
import { Session } from "./session";

export function runTests(request: TestsRequest, sources: Sources): void {
  linkLibraries(request.libraries);
  const session = new Session(request, sources, new Report(request, sources));
  const { runner } = session.survey;
  try {
    if (runner === "jest") runJest(session).catch((error: unknown) => session.giveUp(error));
    else if (runner === "node:test") runNodeTests(session);
    else runPlain(session);
  } catch (error) {
    session.giveUp(error);
  }
}
