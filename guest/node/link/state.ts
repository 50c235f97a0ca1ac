// The content of an object that is copied to the other process: reading it, telling whether it has
// changed, and giving another object the same.

import { types } from "util";
import { attempt } from "../host";
import { TooLarge } from "../wire";
import { Realm, TYPED_ARRAYS } from "./names";

export const MOST_ITEMS = 8_000_000;

/** Listing the keys of a long array is slow, so only a short one keeps properties of its own. */
const LONGEST_WITH_PROPERTIES = 64;

export type Kind =
  | "object"
  | "array"
  | "map"
  | "set"
  | "date"
  | "regexp"
  | "boxed"
  | "bytes"
  | "error"
  | "function"
  | "promise"
  | "handle";

export type Key = string | symbol;

export const ENUMERABLE = 1;
export const WRITABLE = 2;
export const CONFIGURABLE = 4;
export const ACCESSOR = 8;

export const HOLE = Symbol("hole");

export interface State {
  items: unknown[];
  properties: unknown[]; // Four for each: the key, its flags, the value or getter, the setter.
  lock: Lock;
}

/** How far an object is closed to changes. The flags of its properties say the rest. */
export type Lock = 0 | 1 | 2;
export const OPEN = 0;
const CLOSED = 1;
const FROZEN = 2;

export function lockOf(value: object): Lock {
  if (Object.isExtensible(value)) return OPEN;
  return Object.isFrozen(value) ? FROZEN : CLOSED;
}

/** Whether a property takes part. Any other is neither read nor changed. */
export type Visible = (key: Key) => boolean;

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Int8Array.prototype),
  Symbol.toStringTag,
)!.get!;

export function kindOf(value: object): Kind {
  if (typeof value === "function") return "function";
  if (types.isProxy(value)) return "handle";
  if (Array.isArray(value)) return "array";
  if (types.isMap(value)) return "map";
  if (types.isSet(value)) return "set";
  if (types.isDate(value)) return "date";
  if (types.isRegExp(value)) return "regexp";
  if (types.isPromise(value)) return "promise";
  if (types.isNativeError(value)) return "error";
  if (types.isTypedArray(value) || types.isArrayBuffer(value)) return "bytes";
  return types.isBoxedPrimitive(value) ? "boxed" : "object";
}

function bytesOf(value: object): Buffer {
  if (!types.isTypedArray(value)) return Buffer.from(value as ArrayBuffer);
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
}

/** What is fixed when an object is made, and `makeEmpty` therefore needs. */
export function detailsOf(value: object, kind: Kind): unknown[] {
  if (kind === "regexp") return [(value as RegExp).source, (value as RegExp).flags];
  if (kind === "bytes") return [typedArrayName.call(value) ?? "", bytesOf(value).length];
  if (kind !== "boxed") return [];
  const unbox = (box: Function): unknown[] =>
    attempt(() => [box.prototype.valueOf.call(value)], []);
  return [String, Number, Boolean, BigInt, Symbol].flatMap(unbox);
}

export function makeEmpty(kind: Kind, [first, second]: unknown[], realm: Realm): object {
  switch (kind) {
    case "object":
      return new realm.Object();
    case "array":
      return new realm.Array();
    case "map":
      return new realm.Map();
    case "set":
      return new realm.Set();
    case "date":
      return new realm.Date(0);
    case "error":
      return new realm.Error();
    case "regexp":
      return new realm.RegExp(first as string, second as string);
    case "boxed":
      return realm.Object(first);
    case "bytes": {
      if (!((second as number) <= 8 * MOST_ITEMS)) throw new RangeError("too many bytes");
      const buffer = new realm.ArrayBuffer(second as number);
      return TYPED_ARRAYS.includes(first as string)
        ? new (Reflect.get(realm, first as string))(buffer)
        : buffer;
    }
    default:
      throw new TypeError("there is no such kind of object");
  }
}

function itemsOf(value: object, kind: Kind): unknown[] {
  const items: unknown[] = [];
  if (kind === "array") {
    const array = value as unknown[];
    if (array.length > MOST_ITEMS) throw new TooLarge(`a value has more than ${MOST_ITEMS} items`);
    for (let at = 0; at < array.length; at++) {
      const item = array[at];
      items.push(item === undefined && !(at in array) ? HOLE : item);
    }
  } else if (kind === "map") {
    Map.prototype.forEach.call(value, (item, key) => items.push(key, item));
  } else if (kind === "set") {
    Set.prototype.forEach.call(value, (item) => items.push(item));
  } else if (kind === "date") {
    items.push(Date.prototype.getTime.call(value));
  } else if (kind === "bytes") {
    items.push(bytesOf(value).toString("base64"));
  }
  return items;
}

function keysOf(value: object, kind: Kind, visible: Visible): Key[] {
  if (kind === "bytes" || kind === "boxed") return [];
  if (kind === "array" && (value as unknown[]).length > LONGEST_WITH_PROPERTIES) return [];
  const keys = Reflect.ownKeys(value);
  // An array's indices come first, and then its length.
  return (kind === "array" ? keys.slice(keys.indexOf("length") + 1) : keys).filter(visible);
}

export function flatten(key: Key, found: PropertyDescriptor): unknown[] {
  const flags = (found.enumerable ? ENUMERABLE : 0) | (found.configurable ? CONFIGURABLE : 0);
  if (!("value" in found)) return [key, flags | ACCESSOR, found.get, found.set];
  return [key, flags | (found.writable ? WRITABLE : 0), found.value, undefined];
}

export function descriptorAt(properties: unknown[], at: number): PropertyDescriptor {
  const flags = properties[at + 1] as number;
  const common = { enumerable: (flags & ENUMERABLE) > 0, configurable: (flags & CONFIGURABLE) > 0 };
  if (!(flags & ACCESSOR))
    return { ...common, value: properties[at + 2], writable: (flags & WRITABLE) > 0 };
  return {
    ...common,
    get: properties[at + 2] as () => unknown,
    set: properties[at + 3] as () => void,
  };
}

export function readState(value: object, kind: Kind, visible: Visible): State {
  const properties: unknown[] = [];
  if (kind === "object" && types.isModuleNamespaceObject(value)) {
    // As Babel and tsc would have compiled the module, which is what tests may spy on.
    const flags = ENUMERABLE | WRITABLE | CONFIGURABLE;
    for (const key of Object.keys(value).filter(visible)) {
      properties.push(key, flags, Reflect.get(value, key), undefined);
    }
    properties.push("__esModule", 0, true, undefined);
    return { items: [], properties, lock: OPEN };
  }
  for (const key of keysOf(value, kind, visible)) {
    const found = Reflect.getOwnPropertyDescriptor(value, key);
    if (found) properties.push(...flatten(key, found));
  }
  return { items: itemsOf(value, kind), properties, lock: lockOf(value) };
}

function areSame(left: unknown[], right: unknown[]): boolean {
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (!Object.is(left[at], right[at])) return false;
  return true;
}

export function isSameState(left: State, right: State): boolean {
  return (
    left.lock === right.lock &&
    areSame(left.items, right.items) &&
    areSame(left.properties, right.properties)
  );
}

/**
 * A quick look at a plain array or object, without allocating. It sees no new property that is
 * hidden from `for in`, and none of an array. False means that only `readState` can tell.
 */
export function seemsUnchanged(value: object, kind: Kind, state: State | undefined): boolean {
  if (state?.lock !== OPEN || !Object.isExtensible(value)) return false;
  const { items, properties } = state;
  if (kind === "array") return properties.length === 0 && areSame(value as unknown[], items);
  if (kind !== "object") return false;
  let at = 0;
  for (const key in value) {
    const isData = properties[at + 1] === (ENUMERABLE | WRITABLE | CONFIGURABLE);
    if (properties[at] !== key || !isData) return false;
    if (!Object.is((value as Record<string, unknown>)[key], properties[at + 2])) return false;
    at += 4;
  }
  return at === properties.length;
}

/** Entries that stay are left in place, since the receiver may be in a loop over them. */
function writeKeyed(present: unknown[], wanted: unknown[], remove: (key: unknown) => void): void {
  let kept = 0;
  for (const key of present) {
    if (kept < wanted.length && Object.is(key, wanted[kept])) kept++;
    else remove(key);
  }
}

function writeItems(value: object, kind: Kind, items: unknown[]): void {
  if (
    kind === "array" &&
    (value as unknown[]).length === 0 &&
    Object.isExtensible(value) &&
    !items.includes(HOLE)
  ) {
    for (let at = 0; at < items.length; at++) (value as unknown[])[at] = items[at];
  } else if (kind === "array") {
    Reflect.set(value, "length", items.length);
    items.forEach((item, at) =>
      item === HOLE ? Reflect.deleteProperty(value, at) : Reflect.set(value, at, item),
    );
  } else if (kind === "map") {
    const keys = items.filter((_, at) => at % 2 === 0);
    writeKeyed([...Map.prototype.keys.call(value)], keys, (key) =>
      Map.prototype.delete.call(value, key),
    );
    keys.forEach((key, at) => Map.prototype.set.call(value, key, items[2 * at + 1]));
  } else if (kind === "set") {
    writeKeyed([...Set.prototype.keys.call(value)], items, (item) =>
      Set.prototype.delete.call(value, item),
    );
    for (const item of items) Set.prototype.add.call(value, item);
  } else if (kind === "date") {
    Date.prototype.setTime.call(value, items[0] as number);
  } else if (kind === "bytes") {
    bytesOf(value).write(items[0] as string, "base64");
  }
}

export function writeState(value: object, kind: Kind, state: State, visible: Visible): void {
  if (types.isModuleNamespaceObject(value)) return;
  const { properties } = state;
  writeItems(value, kind, state.items);
  const wanted = properties.filter((key, at) => at % 4 === 0 && visible(key as Key));
  writeKeyed(keysOf(value, kind, visible), wanted, (key) =>
    Reflect.deleteProperty(value, key as Key),
  );
  for (let at = 0; at < properties.length; at += 4) {
    const key = properties[at] as Key;
    if (visible(key)) Reflect.defineProperty(value, key, descriptorAt(properties, at));
  }
  if (state.lock === FROZEN && kind === "array") Object.freeze(value);
  else if (state.lock !== OPEN) Reflect.preventExtensions(value);
}
