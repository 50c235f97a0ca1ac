// Random steps on a pool of objects. The tests and the solution each take some, on the same pool.

exports.stepper = (seed, makers) => {
  const random = (end) => (seed = (seed * 48271) % 2147483647) % end;
  const choose = (list) => list[random(list.length)];
  const primitives = [0, -0, 1.5, NaN, 7n, "", "a", true, null, undefined];
  const kinds = [() => [], () => ({}), () => new Map(), () => new Set(), ...makers];
  return (pool) => {
    const value = random(2) ? choose(primitives) : random(2) ? choose(pool) : choose(kinds)();
    const target = choose(pool);
    const key = choose(["a", "b", "c", "1"]);
    if (Object(value) === value) pool[random(pool.length)] = value;
    if (random(40) === 0) return void Object.freeze(target);
    const steps = Array.isArray(target)
      ? [() => target.push(value), () => target.shift(), () => target.reverse(), () => (target[random(5)] = value)]
      : target instanceof Map
        ? [() => target.set(value, key), () => target.set(key, value), () => target.delete(key)]
        : target instanceof Set
          ? [() => target.add(value), () => target.delete(target.values().next().value)]
          : [() => Reflect.set(target, key, value), () => Reflect.deleteProperty(target, key), () => target.keep?.(value)];
    return choose(steps)();
  };
};
