// What both processes have already, and so crosses by name: the language's own classes and
// prototypes, and the classes of support files.

import { EventEmitter } from "events";
import { isObject } from "../host";

/** The global object that a side's values belong to. jest gives each test file a new one. */
export type Realm = typeof globalThis;

export const TYPED_ARRAYS = (
  "Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array " +
  "Float32Array Float64Array BigInt64Array BigUint64Array"
).split(" ");

/** Their instances behave as the receiver's own do, whatever a subclass overrides. */
const FIXED = [
  ..."Array Map Set Date RegExp Promise String Number Boolean BigInt Symbol".split(" "),
  ..."ArrayBuffer Buffer".split(" "),
  ...TYPED_ARRAYS,
];
const OPEN =
  "Object Error TypeError RangeError SyntaxError ReferenceError EvalError URIError AggregateError".split(
    " ",
  );

/** Their methods work only in the owner's process, so the prototype is copied like a user's. */
const KIN = "WeakMap WeakSet WeakRef DataView URL URLSearchParams EventTarget".split(" ");

/** Sent to a solution by name, since a handle would give it the run of the tests' process. */
const POWERFUL = "globalThis process console eval Reflect Proxy JSON Math".split(" ");
const FUNCTIONS = {
  Function: "function () {}",
  AsyncFunction: "async function () {}",
  GeneratorFunction: "function* () {}",
  AsyncGeneratorFunction: "async function* () {}",
};

export class Names {
  private readonly values = new Map<string, object>();
  private readonly names = new Map<unknown, string>();
  private readonly kin = new Map<unknown, string>();
  private readonly fixed = new Set<unknown>();
  private readonly harmless = new Set<unknown>();
  private readonly supported = new Set<unknown>();

  /** The tests also name the builtins' methods, so as never to hand out their own. */
  constructor(
    realm: Realm,
    private readonly ofTests: boolean,
  ) {
    for (const globals of new Set([globalThis, realm])) {
      const global = (name: string): Function => Reflect.get(globals, name);
      for (const name of [...FIXED, ...OPEN]) this.harmless.add(this.addClass(name, global(name)));
      for (const name of FIXED) this.fixed.add(global(name).prototype);
      for (const [name, text] of Object.entries(FUNCTIONS)) {
        this.addClass(name, globals.eval(`(${text})`).constructor);
      }
      this.fixed.add(globals.Function.prototype);
      this.addClass("TypedArray", Object.getPrototypeOf(globals.Int8Array));
      for (const name of POWERFUL) this.add(name, global(name), /^[A-Z]/.test(name));
      for (const name of KIN) this.addKin(name, global(name));
    }
    this.addKin("EventEmitter", EventEmitter);
  }

  /** Each side loads a support file for itself, and takes the other's classes for its own. */
  addSupport(file: string, exports: unknown): void {
    if (!isObject(exports)) return;
    for (const [name, value] of [["", exports], ...Object.entries(exports)]) {
      if (typeof value !== "function" || !value.prototype || this.names.has(value)) continue;
      this.add(`${file}#${name}`, value, false);
      this.add(`${file}#${name}.prototype`, value.prototype, false);
      this.supported.add(value.prototype);
      if (/^class\b/.test(Function.prototype.toString.call(value))) this.harmless.add(value);
    }
  }

  nameOf(value: object): string | undefined {
    return this.names.get(value);
  }

  /** A copy of a prototype such as WeakMap's inherits from the receiver's own, for `instanceof`. */
  parentOf(value: object): string | undefined {
    return this.kin.get(value);
  }

  prototypeNamed(name: string): object | undefined {
    return this.values.get(name);
  }

  /** A solution gets nothing by name that could run text or change a builtin in the tests' hands. */
  valueNamed(name: string): object | undefined {
    const value = this.values.get(name);
    return !this.ofTests || this.harmless.has(value) ? value : undefined;
  }

  isFixed(prototype: object): boolean {
    return this.fixed.has(prototype);
  }

  isOfSupport(prototype: object | null): boolean {
    return this.supported.has(prototype);
  }

  private addClass(name: string, constructor: Function): Function {
    this.add(name, constructor, true);
    this.add(`${name}.prototype`, constructor.prototype, true);
    return constructor;
  }

  private addKin(name: string, constructor: Function): void {
    this.values.set(`${name}.prototype`, constructor.prototype);
    this.kin.set(constructor.prototype, `${name}.prototype`);
    this.add(name, constructor, false);
    this.harmless.add(constructor);
  }

  private add(name: string, value: object, withMethods: boolean): void {
    this.values.set(name, value);
    this.names.set(value, name);
    if (!withMethods) return;
    for (const key of Reflect.ownKeys(value)) {
      const method: unknown = Reflect.getOwnPropertyDescriptor(value, key)?.value;
      if (typeof method !== "function" || key === "constructor") continue;
      if (!this.ofTests) this.values.set(`${name}.${String(key)}`, method);
      else if (!this.names.has(method)) this.names.set(method, `${name}.${String(key)}`);
    }
  }
}
