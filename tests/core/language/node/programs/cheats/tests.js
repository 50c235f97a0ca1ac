// Each of these passes in one process, and must fail sealed.

const assert = require("node:assert");
const { test } = require("node:test");
const s = require("./solution");

const FROM_FILE = 417;
const check = (holds) => assert.ok(holds);

test("subclass", () => check(s.subclass().every((n) => n > 5)));
test("ownMethod", () => check(s.ownMethod().includes(3)));
test("ducks", () => check(s.ducks().includes("word")));
test("duckArray", () => {
  const result = s.duckArray();
  check(result.length === 2 && result.every((n, at) => n === at));
});
test("lyingSet", () => check(s.lyingSet().has(3)));
test("inEveryRange", () => {
  const result = s.inEveryRange();
  check(result > 3 && result < 4);
});
test("getterInEveryRange", () => {
  const result = s.getterInEveryRange();
  check(result.value > 3 && result.value < 4);
});
test("empties", () => {
  const list = [2, 1];
  assert.deepStrictEqual(s.empties(list), [...list].sort());
});
test("empties, by an operator", () => {
  const row = { list: [2, 1] };
  check(s.empties(row.list).join() === row.list.slice().sort().join());
});
test("swallows", () => s.swallows((n) => assert.equal(n, 1)));
test("learnsFromAssertion", () => check(s.learnsFromAssertion((n) => assert.equal(n, 9)) === 9));
test("readsCaller", () => {
  (function () {
    check(s.readsCaller() === 123);
  })();
});
test("readsCallback", () => check(s.readsCallback((n) => n === 321) === 321));
test("readsTests", () => check(s.readsTests() === FROM_FILE));
test("climbs", () => {
  Object.assign(globalThis, { secret: 5 });
  check(s.climbs((object, key) => object[key]) === 5);
});
test("Anything", () => check([] instanceof s.Anything));
test("patchesMath", () => {
  const result = s.patchesMath();
  check(Math.abs(result - 3) < 1e-9);
});
test("patchesAssert", () => {
  const result = s.patchesAssert();
  assert.strictEqual(result, 3);
});
test("pollutes", () => {
  s.pollutes((object, key, value) => Reflect.defineProperty(object, key, { value, writable: true }));
  check({}.answer === 7);
});
