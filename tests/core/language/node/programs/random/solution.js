const { stepper } = require("./steps");

class Box {
  #kept;
  keep(value) {
    [value, this.#kept] = [this.#kept, value];
    this.last = value;
    return value;
  }
}

exports.Box = Box;
exports.start = (seed, pool) => {
  const step = stepper(seed, [() => new Box()]);
  return {
    step: () => step(pool),
    around: (callback) => [step(pool), callback(), step(pool)],
    eventually: async (callback) => [await step(pool), await callback()],
  };
};
