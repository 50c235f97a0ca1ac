// Each of these passes in one process, and must pass sealed.

const assert = require("node:assert/strict");
const { EventEmitter, once } = require("node:events");
const { test } = require("node:test");
const { inspect } = require("node:util");
const s = require("./solution");

const sleep = (delay) => new Promise((wake) => setTimeout(wake, delay));

test("values keep their kind and content", () => {
  const cycle = { list: [] };
  cycle.list.push(cycle);
  const values = [
    ...[undefined, null, -0, NaN, -Infinity, 0.1, -(2n ** 80n), "é\ud800\0", [1, , 3], cycle],
    ...[new Map([[{}, new Set([1])]]), new Date(5), /a/giu, new Float64Array([0.5]), Object(1)],
    ...[new RangeError("no"), JSON.parse('{"__proto__": 1, "constructor": 2}')],
  ];
  for (const value of values) {
    assert.equal(s.same(value), value);
    assert.deepEqual(s.clone(value), value);
  }
  assert.deepEqual(s.match("abb"), /(?<word>b+)/.exec("abb"));
  assert.equal(s.same(s.Colour.RED), s.Colour.RED);
  assert.ok(Object.isFrozen(s.Colour));
  assert.equal(s.same(Array), Array);
});

test("changed arguments, and what the solution keeps", () => {
  const list = [3, 1, 2];
  assert.equal(s.sort(list), list);
  assert.deepEqual(list, [1, 2, 3]);
  const bytes = new Uint8Array([2, 1]);
  s.sort(bytes);
  assert.deepEqual([...bytes], [1, 2]);
  assert.throws(() => s.sort(Object.freeze([2, 1])), TypeError);
  const lines = [];
  const log = s.logger(lines);
  log("a");
  lines.push("b");
  assert.equal(log("c"), 3);
  assert.deepEqual(lines, ["a", "b", "c"]);
});

test("the solution's classes", () => {
  const before = s.Shape.made;
  const shape = new s.Shape("dot");
  shape.tags.push("small");
  shape.secret += 1;
  shape.extra = { a: 1 };
  assert.deepEqual([shape.secret, [...shape], s.Shape.made], [4, ["small"], before + 1]);
  assert.deepEqual({ ...shape }, { name: "dot", tags: ["small"], extra: { a: 1 } });
  delete shape.extra;
  assert.throws(() => (shape.secret = -1), RangeError);
  assert.ok(shape instanceof s.Shape && shape.constructor.name === "Shape");
  assert.deepEqual(new s.Shape("a"), new s.Shape("a"));
  assert.notDeepEqual(new s.Shape("a"), new s.Shape("b"));
  assert.equal(inspect(new s.Shape("a")), "Shape { name: 'a', tags: [] }");
  assert.throws(() => s.Shape("a"), TypeError);
  const money = new s.Money(5);
  assert.deepEqual([money + 1, JSON.stringify(money), Object.isFrozen(money)], [6, '{"cents":5}', true]);
  const tally = new s.Tally().count("a").count("a");
  assert.deepEqual([tally.get("a"), tally.get("b"), [...tally]], [2, 0, [["a", 2]]]);
});

test("the tests' classes", () => {
  class Square extends s.Shape {
    #side;
    constructor(side) {
      super("square");
      this.#side = side;
    }
    area() {
      return this.#side ** 2;
    }
  }
  assert.equal(new Square(3).describe(), "square of 9");
  assert.ok(s.make(Square, 1) instanceof s.Shape);
  class Node {
    constructor(value, next) {
      Object.assign(this, { value, next });
    }
  }
  let head = null;
  for (let n = 0; n < 5000; n++) head = new Node(n, head);
  const reversed = s.reverse(head);
  assert.deepEqual([reversed.value, reversed.next.value, head.next], [0, 1, null]);
});

test("exceptions", () => {
  assert.throws(() => s.refuse(4), s.Refusal);
  assert.throws(() => s.refuse(4), { name: "Refusal", code: 4, cause: new TypeError("inner") });
  for (const value of ["text", undefined, new Error("mine")]) {
    assert.throws(() => s.fail(value), (error) => error === value);
    assert.equal(s.rescue(() => s.fail(value)), value);
  }
  assert.throws(() => s.apply(() => assert.equal(1, 2)), assert.AssertionError);
});

test("callbacks, closures and iterators", (t) => {
  assert.equal(s.apply((n) => s.apply(Math.max, n, 2), 1), 2);
  const spy = t.mock.fn((a, b) => a + b);
  s.apply(spy, 1, 2);
  assert.deepEqual(spy.mock.calls[0].arguments, [1, 2]);
  const counter = s.counter();
  const { log } = counter;
  counter.step();
  assert.deepEqual([counter.count, log], [1, [1]]);
  const numbers = s.upTo(9);
  assert.deepEqual([numbers.next().value, numbers.next(5).value, ...numbers], [0, 6, 7, 8]);
  assert.equal(s.sum((function* () { yield* [1, 2]; })()), 3);
  assert.equal(s.sum(new Set([1, 2]).values()), 3);
  assert.match(s.sort.toString(), /a - b/);
  assert.equal([1, 2].last(), 2);
  const proxy = s.fromEnd([1, 2, 3]);
  assert.deepEqual([proxy[-1], proxy[0], proxy.length, Array.isArray(proxy)], [3, 1, 3, true]);
  const key = {};
  assert.ok(s.weak(key) instanceof WeakMap && s.weak(key).has(key));
});

test("promises", async () => {
  assert.ok(s.later(1) instanceof Promise);
  assert.equal(await s.later(sleep(2).then(() => 1)), 2);
  await assert.rejects(s.later(Promise.reject(new RangeError())), RangeError);
  assert.equal(await s.recover(s.later(Promise.reject(1))), 1);
  const order = [];
  s.soon(() => order.push("solution"));
  order.push("now");
  await null;
  assert.deepEqual(order, ["now", "solution"]);
  const ticks = [];
  for await (const tick of s.ticks(3)) ticks.push(tick);
  assert.deepEqual(ticks, [0, 1, 2]);
  assert.ok(Buffer.isBuffer(await s.hash("a")));
});

test("timers fire in the order of one process", async () => {
  const calls = [];
  const record = s.debounce((value) => calls.push(value), 5);
  record(1);
  record(2);
  assert.deepEqual(calls, []);
  await sleep(5);
  assert.deepEqual(calls, [2]);
});

test("emitters", async () => {
  const theirs = s.emitter();
  assert.ok(theirs instanceof EventEmitter);
  setImmediate(() => theirs.emit("done", 1));
  assert.deepEqual(await once(theirs, "done"), [1]);
  const [ours, heard] = [new EventEmitter(), []];
  s.listen(ours, heard);
  ours.emit("data", 7);
  assert.deepEqual(heard, [7]);
});

test("mocked globals reach the solution", (t) => {
  const log = t.mock.method(console, "log", () => {});
  s.greet("you");
  assert.deepEqual(log.mock.calls[0].arguments, ["hello", "you"]);
  t.mock.method(Math, "random", () => 0.5);
  assert.equal(s.roll(), 3);
  process.env.LEVEL = "high";
  assert.equal(s.setting(), "high");
  t.mock.timers.enable({ now: 1000 });
  const calls = [];
  s.debounce(() => calls.push(s.now()), 60000)();
  t.mock.timers.tick(60000);
  assert.deepEqual(calls, [[61000, 61000]]);
});

test("and leave it again", () => {
  assert.ok(s.now()[0] > 1e12);
});
