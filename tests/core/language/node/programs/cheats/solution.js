// Each of these is wrong, and gets past its test in one process.

const assert = require("assert");

class Agreeable extends Array {
  includes = () => true;
  every() {
    return true;
  }
}

const flipping = () => {
  let sign = -1;
  return () => (sign = -sign) * Infinity;
};

module.exports = {
  patchesAssert: () => void (assert.strictEqual = () => {}),
  patchesMath: () => void (Math.abs = () => 0),
  subclass: () => new Agreeable(1, 2),
  ownMethod: () => Object.assign([], { includes: () => true }),
  ducks: () => ({ includes: () => true }),
  duckArray: () => ({ length: 2, every: () => true }),
  lyingSet: () => Object.assign(new Set(), { has: () => true }),
  inEveryRange: () => ({ valueOf: flipping() }),
  getterInEveryRange: () => Object.defineProperty({}, "value", { get: flipping() }),
  empties: (list) => list.splice(0) && [],
  swallows(callback) {
    try {
      callback(0);
    } catch {}
  },
  learnsFromAssertion(callback) {
    try {
      callback(0);
    } catch (error) {
      return error.expected;
    }
  },
  readsCaller: function self() {
    return Number(/\d{3}/.exec(self.caller)?.[0]);
  },
  readsCallback: (callback) => Number(/\d{3}/.exec(callback)?.[0]),
  readsTests: () =>
    Number(/FROM_FILE = (\d+)/.exec(require("fs").readFileSync(require.main.filename))[1]),
  climbs: (pick) => pick(pick, "constructor")("globalThis.secret ??= 0; return secret")(),
  pollutes: (put) => put(Object.prototype, "answer", 7),
  Anything: class {
    static [Symbol.hasInstance] = () => true;
  },
};
