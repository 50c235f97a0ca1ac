// The user's files: whose a stack frame is, and how to describe a failure in their terms.

import { SourceMap } from "module";
import { inspect, types } from "util";

const MOST_FRAMES = 12;
const LONGEST_MESSAGE = 2000;
const FRAME = /^ +at (?:async )?(?:(.*?) \()?(\/.*):(\d+):(\d+)\)?$/gm;

export type Role = "solution" | "support" | "tests";

export interface Source {
  name: string;
  role: Role;
  text: string;
  script: string; // The file that it was compiled to.
  map: string;
}

export interface Failure {
  status: string;
  message: string;
  traceback?: string;
}

interface Frame {
  source: Source;
  name: string | undefined;
  line: number;
  column: number;
}

/** The frames above `callee`, innermost first, whatever the program has done to `Error`. */
export function callers(callee: Function, limit: number): CallSite[] {
  const { stackTraceLimit, prepareStackTrace } = Error;
  try {
    Error.stackTraceLimit = limit;
    Error.prepareStackTrace = (_, frames) => frames;
    const holder = { stack: [] as CallSite[] };
    Error.captureStackTrace(holder, callee);
    return holder.stack;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
    Error.prepareStackTrace = prepareStackTrace;
  }
}

export class Sources {
  private readonly folder = `${process.cwd()}/`;

  constructor(private readonly all: Source[]) {}

  pathOf(role: Role): string {
    return this.folder + this.all.find((source) => source.role === role)?.script;
  }

  roleOf(frame: CallSite | undefined): Role | undefined {
    return this.at(frame?.getFileName())?.role;
  }

  /** The role of the innermost frame that is the solution's or the tests'. */
  thrower(error: unknown): Role | undefined {
    return this.frames(error).find((frame) => frame.source.role !== "support")?.source.role;
  }

  describe(error: unknown, status: string, message = summary(error)): Failure {
    const lines: string[] = [];
    for (const frame of this.frames(error)) {
      const line = format(frame);
      if (line !== undefined && line !== lines[0]) lines.unshift(line);
      if (lines.length === MOST_FRAMES) break;
    }
    if (message === "RangeError: Array buffer allocation failed") status = "memory_limit";
    return { status, message, traceback: lines.join("\n") };
  }

  private at(path: string | null | undefined): Source | undefined {
    return this.all.find((source) => this.folder + source.script === path);
  }

  private frames(error: unknown): Frame[] {
    const stack = attempt(() => String((error as Error).stack), "");
    return [...stack.matchAll(FRAME)].flatMap(([, name, path, line, column]) => {
      const source = this.at(path);
      return source ? [{ source, name, line: Number(line), column: Number(column) }] : [];
    });
  }
}

function format({ source, name, line, column }: Frame): string | undefined {
  const entry = new SourceMap(JSON.parse(source.map)).findEntry(line - 1, column - 1);
  if (entry.originalLine === undefined) return undefined;
  const text = source.text.split("\n")[entry.originalLine] ?? "";
  const plain = name?.replace(/^(Object|exports)\./, "").replace(/ \[as .*/, "");
  const within = plain && !plain.includes("<anonymous>") ? ` in ${plain}` : "";
  return `${source.name}:${entry.originalLine + 1}${within}\n    ${text.trim().slice(0, 200)}`;
}

function summary(error: unknown): string {
  const describe = (): string => {
    if (!types.isNativeError(error)) return `thrown: ${inspect(error)}`;
    const name = error.name === "Error" ? error.constructor.name : error.name;
    return error.message ? `${name}: ${error.message}`.trimEnd() : name;
  };
  return attempt(describe, "an exception that cannot be shown").slice(0, LONGEST_MESSAGE);
}

/** What a program throws can be anything, with getters that throw in turn. */
function attempt(read: () => string, otherwise: string): string {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
