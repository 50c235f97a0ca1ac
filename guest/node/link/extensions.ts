// Methods that a solution adds to the builtin classes, where that is the exercise: `[1, 2].last()`.

import { Realm } from "./names";

const CLASSES = ["Array", "String", "Number", "Function", "Date", "Map", "Set", "Promise"] as const;

/** The language or a runner would call these unasked. */
const IMPLICIT = ["then", "toJSON", "asymmetricMatch"];

/** In the solution's process: gives the class, name and function of each that was added since. */
export function watchExtensions(): () => unknown[] {
  const prototypes = CLASSES.map((name) => globalThis[name].prototype as object);
  const originals = prototypes.map((prototype) => new Set(Object.getOwnPropertyNames(prototype)));
  return () =>
    prototypes.flatMap((prototype, at) =>
      Object.getOwnPropertyNames(prototype)
        .filter((key) => !originals[at].has(key))
        .flatMap((key) => [
          CLASSES[at],
          key,
          Object.getOwnPropertyDescriptor(prototype, key)?.value,
        ]),
    );
}

/** In the tests' process: only methods that the tests call, and that they have from nowhere else. */
export function adoptExtensions(realm: Realm, listed: unknown[], called: Set<string>): void {
  for (let at = 0; at < listed.length; at += 3) {
    const [owner, key, value] = listed.slice(at, at + 3);
    const name = CLASSES.find((known) => known === owner);
    if (!name || typeof key !== "string" || typeof value !== "function") continue;
    const prototype: object = realm[name].prototype;
    if (!called.has(key) || IMPLICIT.includes(key) || key in prototype) continue;
    Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
  }
}
