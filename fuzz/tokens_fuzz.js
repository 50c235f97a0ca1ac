// Fuzzes the readers of test files: `node tokens_fuzz.js SECONDS`. On any text they must end
// without an exception, and a rewritten file must keep its lines, and parse if it did before.

const assert = require("node:assert");
const vm = require("node:vm");
const fc = require("fast-check");
const { guardExpectations } = require("../build-fuzz/typescript/tests/lending");
const { TestFile } = require("../build-fuzz/typescript/tests/test_file");

const WORDS =
  "f(xs) f(a.b) xs xs.map(g) a.b [...xs] ({xs}) assert( expect( ).toEqual( test( 'a' , , === === = " +
  "=> ( ) ) [ ] { } ` ${ / // /* \\ \n ; . ? : ++ new function const import from require try async";

function parses(text) {
  try {
    return Boolean(new vm.Script(text));
  } catch {
    return false;
  }
}

function check(text) {
  const file = new TestFile({ text });
  file.usesGlobalRunner();
  file.uncalledTests();
  for (const at of file.tokens.all.keys()) file.titleAround(at);
  const rewritten = guardExpectations(text);
  assert.equal(rewritten.split("\n").length, text.split("\n").length);
  assert(parses(rewritten) || !parses(text));
}

// Only a script can be stopped in the middle of a loop.
const script = new vm.Script("check(text)");
const context = vm.createContext({ check });

const words = fc.array(fc.constantFrom(...WORDS.split(" ")), { maxLength: 8 });
const frames = fc.constantFrom(["", ""], ["f(xs) === ", ""], ["assert(f(xs), ", ")"]);
let runs = 0;
fc.assert(
  fc.property(frames, words, ([start, end], middle) => {
    runs++;
    context.text = start + middle.join(" ") + end;
    script.runInContext(context, { timeout: 20_000 });
  }),
  { numRuns: Infinity, interruptAfterTimeLimit: Number(process.argv[2]) * 1000 },
);
console.log(`${runs} inputs`);
