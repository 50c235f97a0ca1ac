// What the judge sends first. src/core/language/node/runtime.cpp writes it.

export type Role = "solution" | "support" | "tests";

export interface ProjectFile {
  name: string;
  role: Role;
}

export interface Source extends ProjectFile {
  text: string;
  script: string; // The file that Node runs for it.
  map: string; // Empty unless it was compiled.
}

export interface Request {
  purpose: "calls" | "io" | "tests" | "sealed_tests" | "sealed_solution";
  files: ProjectFile[]; // The solution's main file is the first.
  libraries: string[];
  declarations: string;
}

export interface TestsRequest extends Request {
  token: string;
  fail_fast: boolean;
  only?: string[] | null;
  tests: {
    likely: string[]; // Files that are named like tests, after the one that the user named.
    runner: string;
    runsSwitchedOff: boolean;
    planted: string[];
    packageFolders: string[];
    installJest: string;
    installNode: string; // Empty if this Node's test runner takes a reporter.
  };
}
