// Fuzzes the tests' end of the Node link with hostile messages: `node link_fuzz.js SECONDS`.
// Whatever comes, the tests' builtins and functions stay as they were, and no secret goes out.

const assert = require("node:assert");
const vm = require("node:vm");
const fc = require("fast-check");
const { Lost } = require("../build-fuzz/typescript/link/channel");
const { TestsSide } = require("../build-fuzz/typescript/link/tests_side");

const OPERATIONS = `${"return throw call settle ".repeat(9)}new look get set define delete close giveUp no`;
const KINDS = `${"object array map set error function promise handle ".repeat(4)}date regexp boxed bytes no`;
const NAMES =
  "Object Object.prototype Array.prototype Set.prototype Function Function.prototype eval " +
  "globalThis process Object.assign Error no";
const KEYS = "a length constructor __proto__ prototype asymmetricMatch includes caller Uint8Array";
const BUILTINS = ["Object", "Array", "Function", "Set", "Error"];

const oneOf = (words) => fc.constantFrom(...words.split(" "));
const few = (item) => fc.array(item, { maxLength: 4 });
const id = fc.integer({ min: 0, max: 6 });
const junk = fc.jsonValue({ maxDepth: 2 });
const mostly = (usual) => fc.oneof({ weight: 200, arbitrary: usual }, junk);
const name = fc.tuple(fc.constant("name"), oneOf(NAMES));
const reference = fc.tuple(fc.constant("id"), fc.constantFrom(1, 2, 3, 4, 5));
const tagged = fc.oneof(
  fc.tuple(oneOf("u number known for"), oneOf(KEYS)),
  fc.tuple(oneOf("big big big big -big -big -big -big symbol hole"), id),
);
const wire = mostly(
  fc.oneof(reference, reference, name, name, oneOf(KEYS), id, fc.boolean(), tagged),
);
const property = fc.tuple(
  mostly(oneOf(KEYS)),
  fc.constantFrom(0, 1, 3, 5, 7, 7, 7, 7, 7, 7, 7, 7, 15, 23),
  wire,
  fc.constant(["u"]),
);
const content = (of) =>
  fc.tuple(
    of,
    few(wire),
    few(property).map((all) => all.flat()),
    fc.nat(2),
  );
const introduction = fc.tuple(
  oneOf(KINDS),
  fc.boolean(),
  fc.oneof(name, name, name, reference),
  few(id),
);
const step = fc.record({
  operation: oneOf(OPERATIONS),
  values: few(wire),
  newcomer: fc.tuple(introduction, content(id)),
  changes: fc.array(content(fc.integer({ min: 1, max: 5 })), { maxLength: 1 }),
  garbled: junk,
  isGarbled: fc.integer({ min: 0, max: 30 }).map((number) => number === 17),
});

/** Mostly well-formed, with a new object in each, since the first fault ends a run. */
function messageOf({ operation, values, newcomer, changes, garbled, isGarbled }, index) {
  if (isGarbled) return garbled;
  const own = -1 - index;
  const [[kind, ...rest], [, ...state]] = newcomer;
  const contents = kind === "handle" ? changes : [[own, ...state], ...changes];
  const isReply = operation === "return" || operation === "throw";
  const target = operation === "call" ? [["id", 1]] : [];
  return [
    operation,
    isReply ? [["id", own], ...values] : [...target, ...values],
    [[own, kind, ...rest]],
    contents,
    [],
  ];
}

const describe = (objects) =>
  objects.map((object) => [
    Object.getPrototypeOf(object),
    Object.isExtensible(object),
    Reflect.ownKeys(object),
  ]);

function check(messages) {
  const lent = { Buffer, URL, URLSearchParams, EventTarget, setTimeout, clearTimeout, process: {} };
  const realm = vm.runInNewContext("globalThis", lent);
  const [pick, Cell] = realm.eval(
    `[(object, key) => object[key] /* SECRET */, class { put() {} }]`,
  );
  const guarded = [
    pick,
    Cell,
    Cell.prototype,
    realm,
    ...BUILTINS.flatMap((name) => [realm[name], realm[name].prototype]),
  ];
  const waiting = JSON.parse(JSON.stringify(messages));
  let sent = "";
  let ended = false;
  const end = () => {
    ended = true;
    throw new Lost();
  };
  const channel = {
    send: (outgoing) => (ended ? end() : (sent += JSON.stringify(outgoing))),
    receive: () => (waiting.length > 0 && !ended ? waiting.shift() : end()),
  };
  const listener = new Proxy(
    { lost: end, abort: end },
    { get: (own, key) => own[key] ?? (() => {}) },
  );
  const link = new TestsSide(channel, realm, listener, { ambient: [] });
  const before = describe(guarded);
  while (!ended) {
    try {
      for (const value of link.ask("call", pick, new Cell(), realm.Array.of(1))) {
        assert(!guarded.slice(3).includes(value) || typeof value === "function", "a builtin came");
        assert(value !== realm.Function && value !== realm.eval, "an evaluator came");
        assert(typeof Object(value).asymmetricMatch !== "function", "a matcher came");
        assert(!Array.isArray(value) || !Object.hasOwn(value, "includes"), "an array lies");
      }
    } catch (error) {
      if (error instanceof assert.AssertionError) throw error;
    }
  }
  link.close();
  assert.deepStrictEqual(describe(guarded), before);
  assert(!sent.includes("SECRET"));
  return messages.length - waiting.length;
}

// The link queues a turn after each request, which must run before they pile up.
async function main() {
  let [runs, read] = [0, 0];
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), async (steps) => {
      runs++;
      read += check(steps.map(messageOf));
      await new Promise(setImmediate);
    }),
    { numRuns: Infinity, interruptAfterTimeLimit: Number(process.argv[2]) * 1000 },
  );
  console.log(`${runs} inputs, ${read} messages`);
}

// A hostile message may reject a promise that nothing awaits.
process.on("unhandledRejection", () => {});
main().catch((error) => {
  console.error(error);
  process.exit(1);
});
