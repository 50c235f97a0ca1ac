// Prints a digest of all that the tests can see after each random step, a line for each seed.

const { createHash } = require("crypto");
const { Box, start } = require("./solution");
const { stepper } = require("./steps");

class Cell {
  keep(value) {
    this.kept = value;
  }
}

function show(value, seen = new Map()) {
  if (Object(value) !== value) return Object.is(value, -0) ? "-0" : `${typeof value} ${value}`;
  if (seen.has(value)) return `#${seen.get(value)}`;
  seen.set(value, seen.size);
  const isCollection = value instanceof Map || value instanceof Set;
  const parts = (isCollection ? [...value.entries()] : Object.entries(value)).flat();
  const shown = parts.map((part) => show(part, seen));
  return `${value.constructor.name} ${Object.isFrozen(value)} ${value.length} (${shown})`;
}

async function main() {
  for (let seed = 1; seed <= 12; seed++) {
    const pool = [[], {}, new Map(), new Set(), new Box(), new Cell()];
    const solution = start(seed * 7919, pool);
    const step = stepper(seed * 104729, [() => new Box(), () => new Cell()]);
    const moves = [
      () => step(pool),
      () => solution.step(),
      () => solution.around(() => [step(pool), solution.step()]),
      () => solution.eventually(async () => step(pool)),
    ];
    const digest = createHash("sha1");
    for (let count = 0; count < 40; count++) {
      let outcome;
      try {
        outcome = await moves[(count * seed + (count >> 2)) % moves.length]();
      } catch (error) {
        outcome = error.name;
      }
      digest.update(show([outcome, pool]));
    }
    console.log(seed, digest.digest("hex"));
  }
}

main();
