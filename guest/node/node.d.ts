// The part of Node that the driver uses, so that it compiles with nothing but tsc.

interface Buffer extends Uint8Array {
  toString(encoding?: string, start?: number, end?: number): string;
  write(text: string, offset: number): number;
  copy(target: Buffer): number;
  readInt32LE(offset: number): number;
  readUInt16LE(offset: number): number;
  readDoubleLE(offset: number): number;
  writeInt32LE(value: number, offset: number): number;
  writeUInt16LE(value: number, offset: number): number;
  writeDoubleLE(value: number, offset: number): number;
}
declare const Buffer: {
  allocUnsafe(size: number): Buffer;
  byteLength(text: string): number;
};

interface Process {
  exitCode: number | string | undefined;
  emit(event: string, ...details: unknown[]): boolean;
  reallyExit(code: number): never;
  cwd(): string;
}
declare const process: Process;

interface CallSite {
  getFileName(): string | null | undefined;
  getFunctionName(): string | null;
  getLineNumber(): number | null;
  isConstructor(): boolean;
}
interface ErrorConstructor {
  stackTraceLimit: number;
  prepareStackTrace: ((error: Error, frames: CallSite[]) => unknown) | undefined;
  captureStackTrace(target: object, above: Function): void;
}

declare module "fs" {
  function readSync(fd: number, into: Buffer, offset: number, size: number, at: null): number;
  function writeSync(fd: number, from: Uint8Array, offset: number): number;
}

declare module "module" {
  function _load(path: string, parent: null, isMain: boolean): unknown;
  const prototype: { require(name: string): unknown };
  class SourceMap {
    constructor(payload: unknown);
    findEntry(line: number, column: number): { originalLine?: number };
  }
}

declare module "util" {
  function inspect(value: unknown, options?: object): string;
  const types: { isNativeError(value: unknown): value is Error };
}

declare function require(name: "v8"): {
  promiseHooks?: {
    onInit(hook: (promise: Promise<unknown>, parent?: Promise<unknown>) => void): () => void;
  };
};
