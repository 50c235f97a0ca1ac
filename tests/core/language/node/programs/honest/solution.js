const { EventEmitter } = require("events");
const { setTimeout: sleep } = require("timers/promises");

class Shape {
  static made = 0;
  #secret;
  constructor(name) {
    this.name = name;
    this.tags = [];
    this.#secret = name.length;
    Shape.made++;
  }
  get secret() {
    return this.#secret;
  }
  set secret(value) {
    if (value < 0) throw new RangeError("negative");
    this.#secret = value;
  }
  describe() {
    return `${this.name} of ${this.area()}`;
  }
  area() {
    return 0;
  }
  *[Symbol.iterator]() {
    yield* this.tags;
  }
}

class Refusal extends Error {
  constructor(code, options) {
    super(`refused with ${code}`, options);
    this.name = "Refusal";
    this.code = code;
  }
}

class Tally extends Map {
  get(key) {
    return super.get(key) ?? 0;
  }
  count(key) {
    return this.set(key, this.get(key) + 1);
  }
}

class Money {
  constructor(cents) {
    this.cents = cents;
    Object.freeze(this);
  }
  valueOf() {
    return this.cents;
  }
  toJSON() {
    return { cents: this.cents };
  }
}

Array.prototype.last = function () {
  return this[this.length - 1];
};

module.exports = {
  Shape,
  Refusal,
  Tally,
  Money,
  Colour: Object.freeze({ RED: Symbol("red"), BLUE: Symbol("blue") }),
  same: (value) => value,
  clone: (value) => structuredClone(value),
  apply: (callback, ...values) => callback(...values),
  make: (Class, ...values) => new Class(...values),
  sort: (list) => list.sort((a, b) => a - b),
  match: (text) => /(?<word>b+)/.exec(text),
  fail(value) {
    throw value;
  },
  refuse(code) {
    throw new Refusal(code, { cause: new TypeError("inner") });
  },
  rescue(callback) {
    try {
      return callback();
    } catch (error) {
      return error;
    }
  },
  reverse(node) {
    let previous = null;
    while (node) [node.next, previous, node] = [previous, node, node.next];
    return previous;
  },
  counter() {
    let count = 0;
    return {
      log: [],
      step() {
        this.log.push(++count);
      },
      get count() {
        return count;
      },
    };
  },
  logger: (lines) => (line) => lines.push(line),
  *upTo(end) {
    for (let n = 0; n < end; n++) n += (yield n) ?? 0;
  },
  async *ticks(end) {
    for (let n = 0; n < end; n++) yield sleep(1, n);
  },
  sum: (items) => [...items].reduce((a, b) => a + b, 0),
  later: async (promise) => (await promise) + 1,
  recover: (promise) => promise.catch((reason) => reason),
  soon: (callback) => void Promise.resolve().then(callback),
  debounce(callback, delay) {
    let timer;
    return (...values) => {
      clearTimeout(timer);
      timer = setTimeout(callback, delay, ...values);
    };
  },
  hash: (text) =>
    new Promise((resolve) =>
      require("crypto").pbkdf2(text, "salt", 20000, 4, "sha1", (_, key) => resolve(key)),
    ),
  emitter: () => new EventEmitter(),
  listen: (emitter, heard) => void emitter.on("data", (value) => heard.push(value)),
  fromEnd: (list) =>
    new Proxy(list, { get: (items, key) => (/^-\d/.test(String(key)) ? items.at(key) : items[key]) }),
  greet: (name) => console.log("hello", name),
  now: () => [Date.now(), new Date().getTime()],
  roll: () => Math.floor(Math.random() * 6),
  setting: () => process.env.LEVEL,
  weak: (key) => new WeakMap([[key, 1]]),
};
