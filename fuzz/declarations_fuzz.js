// Fuzzes the reader of TypeScript declarations: `node declarations_fuzz.js SECONDS`. On any tokens
// it must end without an exception, and every type that it gives must be whole.

const assert = require("node:assert");
const vm = require("node:vm");
const fc = require("fast-check");
const { Declarations } = require("../build-fuzz/typescript/declarations");

const STARTS = ["function f (", "function f <", "const f :", "type T =", "interface T {"];
const WORDS = "f T this readonly Map => ... /* */ // 'a' ( ) [ ] { } < > , ; : ? | = \" ` \\ \n";

function checkType(type) {
  if (type.kind === "function") return checkParameters(type.parameters);
  if (type.kind === "object") return [...type.fields.values(), type.others].forEach(checkType);
  assert(type.kind !== "name" || type.name.length > 0);
  type.parts.forEach(checkType);
}

function checkParameters(parameters) {
  for (const parameter of parameters) checkType(parameter.type);
}

function check(text) {
  const declarations = new Declarations(text);
  declarations.overloads("f", "T").forEach(checkParameters);
  const named = declarations.lookUp("T");
  if (named) checkType(named);
}

// Only a script can be stopped in the middle of a loop.
const script = new vm.Script("check(text)");
const context = vm.createContext({ check });

const word = fc.oneof(
  { weight: 20, arbitrary: fc.constantFrom(...WORDS.split(" ")) },
  { weight: 1, arbitrary: fc.constantFrom(...STARTS) },
  { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
);
const words = fc.array(word, { maxLength: 60, size: "max" });
let runs = 0;
fc.assert(
  fc.property(fc.constantFrom(...STARTS), words, (start, rest) => {
    runs++;
    context.text = [start, ...rest].join(" ");
    script.runInContext(context, { timeout: 20_000 });
  }),
  { numRuns: Infinity, interruptAfterTimeLimit: Number(process.argv[2]) * 1000 },
);
console.log(`${runs} inputs`);
