// What the driver uses of Node beyond its published types.

declare namespace NodeJS {
  interface Process {
    reallyExit(code: number): never;
  }
}
