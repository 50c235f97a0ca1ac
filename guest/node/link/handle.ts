// Stands for an object that stays in the other process, such as an instance of the solution's class.
//
// Its own properties are fetched all at once and then read here, until something may have changed
// them. So the owner never learns which keys the other side hoped for.

import { isObject } from "../host";
import { Key, OPEN, Visible, descriptorAt, flatten, lockOf } from "./state";

/** A flag of a property whose value was left out, since it may be large. */
const WITHHELD = 16;

export interface Owner {
  version: number; // Changes whenever code has run on the other side.
  ask(operation: string, ...values: unknown[]): unknown[];
  admit(properties: unknown[]): unknown[];
  accepts(value: object): Visible;
  /** Asks for a property that only the owner's Proxy can give. */
  getThrough(handle: object, key: Key): unknown;
}

/** The owner's answer to "look". */
export function describeOwn(value: object, withObjects: boolean): unknown[] {
  const lock = lockOf(value);
  const properties = Reflect.ownKeys(value).flatMap((key) => {
    const found = Reflect.getOwnPropertyDescriptor(value, key);
    if (!found) return [];
    const flat = flatten(key, found);
    const withholds =
      !withObjects && lock === OPEN && isObject(found.value) && typeof found.value !== "function";
    return withholds ? [key, (flat[1] as number) | WITHHELD, undefined, undefined] : flat;
  });
  return [lock, ...properties];
}

export class Handle implements ProxyHandler<object> {
  readonly body: object;
  readonly proxy: object;
  private version = -1;
  private readonly withheld = new Set<Key>();

  constructor(
    private readonly owner: Owner,
    body: object,
    private readonly isProxy: boolean,
  ) {
    this.body = body;
    // Node's `inspect` skips one Proxy, and would show the body however stale it is.
    this.proxy = new Proxy(new Proxy(body, this), {});
  }

  get(body: object, key: Key, receiver: unknown): unknown {
    const isOrdinary = typeof key === "symbol" || key in Object.prototype;
    if (this.isProxy && !isOrdinary && this.owner.accepts(body)(key) && !this.isFixed(key)) {
      return this.owner.getThrough(this.proxy, key);
    }
    // A method costs no round trip to find: instances seldom come to hide their class's.
    const isInherited = this.version >= 0 && !Object.hasOwn(body, key) && isMethod(body, key);
    if (!isInherited) this.refresh(key);
    return Reflect.get(body, key, receiver);
  }

  has(body: object, key: Key): boolean {
    this.refresh();
    return Reflect.has(body, key);
  }

  ownKeys(body: object): Key[] {
    this.refresh();
    return Reflect.ownKeys(body);
  }

  getOwnPropertyDescriptor(body: object, key: Key): PropertyDescriptor | undefined {
    this.refresh(key);
    return Reflect.getOwnPropertyDescriptor(body, key);
  }

  isExtensible(body: object): boolean {
    this.refresh();
    return Reflect.isExtensible(body);
  }

  set(body: object, key: Key, value: unknown, receiver: unknown): boolean {
    if (receiver !== this.proxy) return Reflect.set(body, key, value, receiver);
    return this.change("set", key, value);
  }

  defineProperty(body: object, key: Key, descriptor: PropertyDescriptor): boolean {
    const present = this.getOwnPropertyDescriptor(body, key);
    const isAccessor = "get" in descriptor || "set" in descriptor;
    const whole = { ...(isAccessor ? {} : { value: undefined }), ...present, ...descriptor };
    if (isAccessor) delete whole.value;
    const defined = this.change("define", ...flatten(key, whole));
    // A Proxy may not claim that a property is permanent unless its body's is.
    if (defined && descriptor.configurable === false) Reflect.defineProperty(body, key, descriptor);
    return defined;
  }

  deleteProperty(_: object, key: Key): boolean {
    return this.change("delete", key);
  }

  preventExtensions(): boolean {
    return this.change("close");
  }

  private isFixed(key: Key): boolean {
    return Reflect.getOwnPropertyDescriptor(this.body, key)?.configurable === false;
  }

  private change(operation: string, ...values: unknown[]): boolean {
    const [done] = this.owner.ask(operation, this.proxy, ...values);
    this.refresh();
    return done === true;
  }

  private refresh(needed?: Key): void {
    if (this.version !== this.owner.version) this.fetch(false);
    if (needed !== undefined && this.withheld.has(needed)) this.fetch(true);
  }

  private fetch(onlyWithheld: boolean): void {
    const { body, owner, withheld } = this;
    const [lock, ...sent] = owner.ask("look", this.proxy, onlyWithheld);
    const properties = owner.admit(sent);
    const accepted = owner.accepts(body);
    const wanted = new Set(withheld);
    withheld.clear();
    this.version = owner.version;
    if (!onlyWithheld) {
      const kept = new Set(lock === OPEN ? [] : properties.filter((_, at) => at % 4 === 0));
      const canRefill = Reflect.isExtensible(body);
      for (const key of Reflect.ownKeys(body)) {
        if (canRefill || !kept.has(key)) Reflect.deleteProperty(body, key);
      }
    }
    for (let at = 0; at < properties.length; at += 4) {
      const key = properties[at] as Key;
      const descriptor = descriptorAt(properties, at);
      if (key === "length" && Array.isArray(body)) Reflect.set(body, key, descriptor.value);
      if (!accepted(key) || (onlyWithheld && !wanted.has(key))) continue;
      if ((properties[at + 1] as number) & WITHHELD) withheld.add(key);
      Reflect.defineProperty(body, key, {
        ...descriptor,
        configurable: descriptor.configurable || lock === OPEN,
      });
    }
    if (lock !== OPEN) Reflect.preventExtensions(body);
  }
}

function isMethod(body: object, key: Key): boolean {
  for (let above = Object.getPrototypeOf(body); above; above = Object.getPrototypeOf(above)) {
    const found = Reflect.getOwnPropertyDescriptor(above, key);
    if (found) return !("value" in found) || typeof found.value === "function";
  }
  return false;
}
