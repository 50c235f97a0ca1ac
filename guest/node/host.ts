// The process's own functions, taken before a program or its mocks can replace them.

export const { setImmediate, setTimeout, clearTimeout, queueMicrotask } = globalThis;
export const reallyExit = process.reallyExit.bind(process);
export const nextTick = process.nextTick.bind(process);

const self = process;

/**
 * Puts `handle` before all listeners of `process`, so that none that is added or removed can hide
 * an event. Its `emit` passes the event on.
 */
export function intercept(
  handle: (event: string, details: unknown[], emit: () => boolean) => boolean,
): void {
  const { emit } = self;
  Reflect.set(self, "emit", function (this: unknown, event: string, ...details: unknown[]) {
    return handle(event, details, () => Reflect.apply(emit, this, [event, ...details]));
  });
}

export function isObject(value: unknown): value is object {
  return (typeof value === "object" && value !== null) || typeof value === "function";
}

/** What a program throws can be anything, with getters that throw in turn. */
export function attempt<Result>(read: () => Result, otherwise: Result): Result {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
