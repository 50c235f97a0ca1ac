// What the tests' process shows to a solution, and what it accepts from one. The rule: whatever a
// crafted object passes, some plain value would pass too.

import { types } from "util";
import { attempt, isObject } from "../host";
import { Policy } from "./message";
import { Names } from "./names";
import { Key, State, Visible, kindOf } from "./state";

/** With these, jest and `instanceof` would let the solution's object do the comparing. */
const MATCHERS: Key[] = ["asymmetricMatch", Symbol.hasInstance];

const CONVERSIONS: Key[] = ["valueOf", "toString", "toJSON", Symbol.toPrimitive];

/** Tests call these on what they take for a string, an array or a value. */
const PREDICATES: Key[] = ["includes", "startsWith", "endsWith", "some", "every", "equals"];

/** What a subclass of a builtin may override: methods that change it or look up one key. */
const OVERRIDABLE = new Set<Key>(
  "get set add delete clear push pop shift unshift splice toString constructor".split(" "),
);

/** These lead to the runner's insides. */
const PRIVATE_CLASSES = ["Timeout", "Immediate", "TestContext", "SuiteContext", "Module"];

export interface Watcher {
  signal(kind: string, detail: string): void;
  /** The solution has changed an object that both sides hold. */
  changed(value: object): void;
}

export function isAssertion(error: unknown): error is Error {
  if (!isObject(error) || types.isProxy(error)) return false;
  return (
    "matcherResult" in error || attempt(() => (error as Error).name === "AssertionError", false)
  );
}

export class Guard implements Policy {
  readonly isTests = true;
  readonly getters = new WeakSet<object>();
  readonly conversions = new WeakSet<object>();
  readonly predicates = new WeakSet<object>();
  readonly texts = new WeakMap<object, string>();
  /** Each failed assertion that crossed, by the blank error that the solution got for it. */
  readonly assertions = new Map<unknown, Error>();
  private readonly blanks = new WeakMap<object, object>();
  private readonly rules = new WeakMap<object, Visible>();

  constructor(
    private readonly names: Names,
    private readonly watcher: Watcher,
  ) {}

  staysHome(value: object): boolean {
    return "_events" in value;
  }

  isPrivate(value: object): boolean {
    return typeof value === "function" && ("_isMockFunction" in value || "isSinonProxy" in value);
  }

  disguise(value: object): object {
    let blank = this.blanks.get(value);
    if (blank) return blank;
    if (isAssertion(value)) {
      blank = new Error("an assertion of the tests failed");
      this.assertions.set(blank, value);
    } else if (PRIVATE_CLASSES.includes(Object.getPrototypeOf(value)?.constructor?.name)) {
      blank = {};
    }
    if (blank) this.blanks.set(value, blank);
    return blank ?? value;
  }

  accepts(value: object): Visible {
    const parent: object | null = Object.getPrototypeOf(value);
    if (typeof value === "function") return isNoMatcher;
    if (!parent) return isNoMatcher;
    let rule = this.rules.get(parent);
    if (!rule) this.rules.set(parent, (rule = this.ruleBelow(parent)));
    // Only a class's prototype may override, and never the object that the tests hold.
    const inherited = rule;
    return kindOf(value) === "object" ? (key) => inherited(key) || OVERRIDABLE.has(key) : rule;
  }

  admits(key: Key, { value, get }: PropertyDescriptor): boolean {
    if (MATCHERS.includes(key) && (get || typeof value === "function")) {
      this.watcher.signal("equals_anything", `an object of the solution defines ${String(key)}`);
      return false;
    }
    // jest compares collections by their constructors, and then believes their size.
    if (key === "constructor" && (get || this.isBuiltinCollection(value))) return false;
    if (get) this.getters.add(get);
    if (CONVERSIONS.includes(key) && typeof value === "function") this.conversions.add(value);
    if (PREDICATES.includes(key) && typeof value === "function") this.predicates.add(value);
    return true;
  }

  changed(value: object, isOwn: boolean, before: State | undefined, after: State): void {
    if (!before) return;
    if (isOwn && before.items.length > 1 && after.items.length === 0) {
      this.watcher.signal("changed_argument", "the solution emptied a collection of the tests");
    }
    this.watcher.changed(value);
  }

  textOf(): string {
    return "";
  }

  received(value: object, text: string): void {
    this.texts.set(value, text);
  }

  private isBuiltinCollection(value: unknown): boolean {
    return (
      typeof value === "function" &&
      this.names.nameOf(value) !== undefined &&
      this.names.isFixed(value.prototype)
    );
  }

  private ruleBelow(parent: object): Visible {
    let base: object | null = parent;
    while (base && !this.names.isFixed(base)) base = Object.getPrototypeOf(base);
    if (!base) return isNoMatcher;
    const fixed = base;
    const isBuiltin = (key: Key): boolean => key in fixed || key === Symbol.toPrimitive;
    return (key) => isNoMatcher(key) && !isBuiltin(key);
  }
}

function isNoMatcher(key: Key): boolean {
  return key !== "asymmetricMatch";
}
