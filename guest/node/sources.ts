// The user's files: whose a stack frame is, and how to describe a failure in their terms.

import { SourceMap } from "module";
import { inspect, types } from "util";
import { attempt } from "./host";
import { ProjectFile, Role, Source } from "./request";

const MOST_FRAMES = 12;
const LONGEST_MESSAGE = 2000;
const FRAME = /^ +at (?:async )?(?:(.*?) \()?(\/.*):(\d+):(\d+)\)?$/gm;

export interface Failure {
  status: string;
  message: string;
  traceback?: string;
}

export type CallSite = NodeJS.CallSite;

/** A file that cannot be parsed or found, or that lacks what another imports from it. */
export class CompileError extends Error {}

interface Frame {
  source: Source;
  compiled: boolean;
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
  readonly folder = `${process.cwd()}/`;
  readonly all: Source[];
  readonly main: Source;
  private readonly byPath = new Map<unknown, Source>();

  constructor(readonly files: ProjectFile[]) {
    this.all = files.filter((file): file is Source => "script" in file);
    this.main = this.all[0];
    for (const source of this.all) {
      this.byPath.set(this.folder + source.name, source).set(this.pathOf(source), source);
    }
  }

  pathOf(source: Source): string {
    return this.folder + source.script;
  }

  /** By the full path of the file as it was written, or of its script. */
  at(path: string | null | undefined): Source | undefined {
    return this.byPath.get(path);
  }

  roleOf(frame: CallSite | undefined): Role | undefined {
    return this.at(frame?.getFileName())?.role;
  }

  /** The role of the innermost frame that is the solution's or the tests'. */
  thrower(error: unknown): Role | undefined {
    return this.frames(error).find((frame) => frame.source.role !== "support")?.source.role;
  }

  describe(error: unknown, status: string, message = summary(error)): Failure {
    if (error instanceof CompileError) return { status: "compile_error", message: error.message };
    const lines: string[] = [];
    for (const frame of this.frames(error)) {
      const line = format(frame);
      if (line !== undefined && line !== lines[0]) lines.unshift(line);
      if (lines.length === MOST_FRAMES) break;
    }
    if (message === "RangeError: Array buffer allocation failed") status = "memory_limit";
    return { status, message: message.replaceAll(this.folder, ""), traceback: lines.join("\n") };
  }

  private frames(error: unknown): Frame[] {
    const stack = attempt(() => String((error as Error).stack), "");
    return [...stack.matchAll(FRAME)].flatMap(([, name, path, line, column]) => {
      const source = this.at(path);
      if (!source) return [];
      const compiled = source.map !== "" && path === this.pathOf(source);
      return [{ source, compiled, name, line: Number(line), column: Number(column) }];
    });
  }
}

function format({ source, compiled, name, line, column }: Frame): string | undefined {
  const entry: { originalLine?: number } = compiled
    ? new SourceMap(JSON.parse(source.map)).findEntry(line - 1, column - 1)
    : { originalLine: line - 1 };
  if (entry.originalLine === undefined) return undefined;
  const text = source.text.split("\n")[entry.originalLine] ?? "";
  const plain = name?.replace(/^(Object|exports)\./, "").replace(/ \[as .*/, "");
  const within = plain && !plain.includes("<anonymous>") ? ` in ${plain}` : "";
  return `${source.name}:${entry.originalLine + 1}${within}\n    ${text.trim().slice(0, 200)}`;
}

export function summary(error: unknown): string {
  const describe = (): string => {
    if (!types.isNativeError(error)) return `thrown: ${inspect(error)}`;
    if ("matcherResult" in error) return error.message;
    const name = error.name === "Error" ? error.constructor.name : error.name;
    return error.message ? `${name}: ${error.message}`.trimEnd() : name;
  };
  return attempt(describe, "an exception that cannot be shown").slice(0, LONGEST_MESSAGE);
}
