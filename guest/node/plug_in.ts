// The file that a test runner is told to load: jest as its `testRunner`, and node:test as its
// reporter. The driver has put the function in place by then.

export = Reflect.get(globalThis, Symbol.for("proctor.plugIn")) as unknown;
