// Globals that tests replace, such as `console.log` under a spy or `Date` under fake timers. The
// solution's process gets the same replacement, and loses it again when the tests restore theirs.

import { Realm } from "./names";

const USUAL = [
  ..."log error warn info debug".split(" ").map((name) => `console.${name}`),
  ..."console Math.random Date Date.now process.exit process.hrtime".split(" "),
];

/** The object that holds the last part of a dotted path, and that part. */
function locate(realm: Realm, parts: string[]): [owner: object, key: string] {
  let owner: object = realm;
  for (let at = 0; at < parts.length - 1; at++) owner = Object(Reflect.get(owner, parts[at]));
  return [owner, parts[parts.length - 1]];
}

export type Replacement = [path: string, isRestored: boolean, value: unknown];

/** In the tests' process. */
export class AmbientWatch {
  private readonly watched;

  constructor(
    private readonly realm: Realm,
    mentioned: string[],
  ) {
    this.watched = [...new Set([...USUAL, ...mentioned])].map((path) => {
      const parts = path.split(".");
      const original: unknown = Reflect.get(...locate(realm, parts));
      return { path, parts, original, sent: original };
    });
  }

  changes(): Replacement[] {
    const changes: Replacement[] = [];
    for (const item of this.watched) {
      const [owner, key] = locate(this.realm, item.parts);
      const value: unknown = Reflect.get(owner, key);
      if (Object.is(value, item.sent)) continue;
      item.sent = value;
      const isMethod = typeof value === "function" && owner !== this.realm;
      const bound = isMethod
        ? (...values: unknown[]): unknown => Reflect.apply(value, owner, values)
        : value;
      changes.push(
        value === item.original ? [item.path, true, undefined] : [item.path, false, bound],
      );
    }
    return changes;
  }
}

/** In the solution's process. */
export class Ambient {
  private readonly owners = { Date, console, Math, process } as unknown as Realm;
  private readonly originals = new Map<string, unknown>();

  replace(...[path, isRestored, value]: Replacement): void {
    const parts = path.split(".");
    const [owner, key] = locate(
      parts.length > 1 && parts[0] in this.owners ? this.owners : globalThis,
      parts,
    );
    if (!this.originals.has(path)) this.originals.set(path, Reflect.get(owner, key));
    const wanted = isRestored ? this.originals.get(path) : value;
    if (wanted === undefined) Reflect.deleteProperty(owner, key);
    else Reflect.set(owner, key, wanted);
  }

  restoreAll(): void {
    for (const path of this.originals.keys()) this.replace(path, true, undefined);
  }
}
